from importlib import import_module

from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "assistant.search"

    def ready(self) -> None:
        import_module("assistant.search.jobs")  # registers its receivers and job handlers
