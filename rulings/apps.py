from importlib import import_module

from django.apps import AppConfig


class RulingsConfig(AppConfig):
    name = "rulings"

    def ready(self) -> None:
        for receivers in ("rulings.ahead", "rulings.replacing", "rulings.retrying"):
            import_module(receivers)
