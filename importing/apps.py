from importlib import import_module

from django.apps import AppConfig


class ImportingConfig(AppConfig):
    name = "importing"

    def ready(self) -> None:
        import_module("importing.queueing")  # It registers the jobs.
