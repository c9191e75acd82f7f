from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.errors import Conflict
from rulesite.backups.writing import write_backup
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Save the whole site to one file. The site can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="replace FILE if it exists")

    def handle(self, **options: Any) -> None:
        path: Path = options["file"]
        if path.is_dir():
            raise Conflict(f"{path} is a folder. Name a file, such as {path / 'rulesite.zip'}.")
        if path.exists() and path.stat().st_size and not options["replace"]:
            raise Conflict(f"{path} exists already. Name another file, or give --replace.")
        self.say(f"Saved and verified {path} ({write_backup(path).summary()}).")
