from importlib import import_module

from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        for receivers in ("corpus.namesakes", "corpus.fetching_pictures", "corpus.statistics"):
            import_module(receivers)
