from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.errors import InvalidInput
from importing.folders.files import Folder
from importing.folders.writing import is_vacant, write_folder
from rulesite.demo import TEMPLATE, demo_folders
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Copy a demo game to a folder, as a template for your own."
    needs_site = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", metavar="FOLDER", help="new or empty; its name becomes the game's address"
        )
        parser.add_argument(
            "--demo", choices=list(demo_folders()), default=TEMPLATE, help="which one to copy"
        )

    def handle(self, **given: Any) -> None:
        path = Path(given["folder"]).expanduser()
        if not is_vacant(path):
            raise InvalidInput(f"{path} is not an empty folder. Name a new one.")
        demo = Folder.at(demo_folders()[given["demo"]])
        write_folder(path, {name: demo.read(name) for name in demo.names})
        self.say(
            f"Wrote {', '.join(demo.names)} to {path}.",
            "Put your own game in their place, starting with game.toml. Then run:",
            f'  rulesite validate "{path}"',
            f'  rulesite ingest "{path}"',
        )
