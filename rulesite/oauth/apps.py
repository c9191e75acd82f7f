from datetime import timedelta

from django.apps import AppConfig


class OAuthConfig(AppConfig):
    name = "rulesite.oauth"
    label = "rulesite_oauth"
    verbose_name = "Assistants"

    def ready(self) -> None:
        from oauth2_provider.models import clear_expired

        from corpus.jobs import handler

        handler("oauth.clear_expired", every=timedelta(days=1))(clear_expired)
