from importlib import import_module

from django.apps import AppConfig


class RulingsConfig(AppConfig):
    name = "rulings"

    def ready(self) -> None:
        for module in ("rulings.ingest.queueing", "rulings.retrying"):  # They register a job and a receiver.
            import_module(module)
