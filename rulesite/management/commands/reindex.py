from argparse import ArgumentParser
from typing import Any

from corpus.actors import OPERATOR
from corpus.models import Game
from corpus.naming import find_game
from rulesite.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Bring the search index into line with the database. Search stays up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", help="by default, every game")
        parser.add_argument(
            "--fresh", action="store_true", help="delete the index first, and embed everything again"
        )

    def handle(self, **options: Any) -> None:
        from assistant.search.indexing import index_game
        from assistant.search.jobs import jobs_of
        from assistant.search.state import index_state, model_notice
        from assistant.search.stores import store_of

        games = (
            [find_game(options["game"], OPERATOR)] if options["game"] else Game.objects.filter(archived=False)
        )
        for game in games:
            if options["fresh"]:
                store_of(game.pk).clear()
            with progress_bar() as progress:
                index_game(game, progress)
            jobs_of(game).filter(status="failed").delete()
            state = index_state(game)
            self.say(f"{game.slug}: {state.passages:,} passages, {state.embedded:,} of them embedded.")
        if not games:
            self.say("There are no games to index.")
        elif notice := model_notice():
            self.warn(notice)
