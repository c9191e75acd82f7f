from importlib import import_module

from django.apps import AppConfig


class RulingsConfig(AppConfig):
    name = "rulings"

    def ready(self) -> None:
        import_module("rulings.retrying")  # It registers a receiver.
