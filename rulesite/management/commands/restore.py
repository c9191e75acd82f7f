from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command

from rulesite.backups.restoring import restore_backup
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Make this site what a backup holds, on either database."
    needs_site = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace", action="store_true", help="replace a site in use, after backing it up"
        )

    def handle(self, **options: Any) -> None:
        manifest, kept = restore_backup(options["file"], replace=options["replace"])
        if kept:
            self.say(f"The site that was here is saved as {kept}.")
        made = f"{manifest.created_at:%Y-%m-%d %H:%M} UTC"
        self.say(f"Restored and verified the backup of {made} ({manifest.summary()}).")
        call_command("reindex", stdout=self.stdout)
