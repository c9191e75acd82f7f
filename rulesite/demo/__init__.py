"""The demo: each folder here is a game in ordinary files, loaded as `ingest` loads any other."""

from pathlib import Path

from django.db import transaction

from corpus.actors import OPERATOR
from corpus.models import Game
from importing.folders import import_folder, is_corpus_folder
from importing.options import Options
from importing.run import ImportRun

TEMPLATE = "saltwind"  # the one that shows every kind of content


def demo_folders() -> dict[str, Path]:
    return {path.name: path for path in sorted(Path(__file__).parent.iterdir()) if is_corpus_folder(path)}


@transaction.atomic
def load_demo() -> list[Game]:
    """The games that it added: none, unless the site had no games. Indexing them is queued."""
    if Game.objects.exists():
        return []
    for name, folder in demo_folders().items():
        import_folder(ImportRun(name, Options(), by=OPERATOR), folder)
    games = Game.objects.filter(slug__in=demo_folders())
    games.update(is_demo=True)
    return list(games)
