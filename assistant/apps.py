from importlib import import_module

from django.apps import AppConfig
from django.conf import settings


class AssistantConfig(AppConfig):
    name = "assistant"

    def ready(self) -> None:
        import_module("assistant.questions.expiry")  # These register their jobs and receivers.
        import_module("assistant.questions.answering")
        import_module("assistant.proposals.following")
        import_module("assistant.preparing.jobs")
        import_module("assistant.evaluation.jobs")
        # A mistake in either setting stops the site now, and not at some reader's question.
        import_module("assistant.answers.stages").check_stages()
        if settings.ANSWER_TOOLS:
            import_module("assistant.catalogue").all_tools()
