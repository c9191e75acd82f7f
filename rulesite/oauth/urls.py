"""The names are the toolkit's, by which it finds these addresses for the server's metadata."""

from django.urls import path
from oauth2_provider.views import OAuthServerMetadataView

from rulesite.oauth import consent, discovery, endpoints

app_name = "oauth2_provider"

urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    path(".well-known/oauth-protected-resource/<path:path>", discovery.ResourceView.as_view()),
    path("oauth/authorize", consent.consent_view, name="authorize"),
    path("oauth/register", endpoints.register, name="dcr-register"),
    path("oauth/register/<slug:client_id>", endpoints.registered, name="dcr-register-management"),
    path("oauth/token", endpoints.token, name="token"),
    path("oauth/revoke", endpoints.revoke, name="revoke-token"),
]
