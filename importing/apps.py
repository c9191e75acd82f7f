from importlib import import_module

from django.apps import AppConfig


class ImportingConfig(AppConfig):
    name = "importing"

    def ready(self) -> None:
        for module in ("importing.queueing", "importing.watching"):  # They register jobs.
            import_module(module)
