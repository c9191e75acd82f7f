from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "assistant.search"
