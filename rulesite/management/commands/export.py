from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.actors import OPERATOR
from corpus.models import Game
from corpus.naming import find_game
from importing.folders.exports.writing import export_game
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Write a game, with all its editions and drafts, to a folder that `ingest` reads back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", help="new, empty, or an earlier export of the game")
        parser.add_argument("--game", default="", help="may be left out where there is only one")

    def handle(self, **given: Any) -> None:
        archived = Game.objects.filter(slug=given["game"], archived=True).first()
        game = archived or find_game(given["game"], OPERATOR)
        export = export_game(game, Path(given["folder"]).expanduser())
        counts = {
            "editions": len(export.sections),
            "sections": sum(map(len, export.sections.values())),
            game.piece_name_plural: len(export.cards),
            "terms": len(export.terms),
            "patch notes": len(export.patch_notes),
            "legality entries": len(export.legality),
            "errata": len(export.errata),
            "rulings": len(export.rulings),
        }
        self.say(f"{game.slug} → {given['folder']}")
        self.say(*(f"{plural.capitalize()}: {count:,}" for plural, count in counts.items() if count))
