"""OAuth for MCP clients, by django-oauth-toolkit."""

from django.conf import global_settings

from rulesite.settings.security import PUBLIC_URL as _PUBLIC_URL
from rulesite.settings.site import SITE_NAME as _NAME

PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "rulesite.oauth.hashing.ClientSecretHasher"]

OAUTH2_PROVIDER = {
    "SCOPES": {"read": "Read what you can", "edit": "Use the editors' tools"},
    "OAUTH2_VALIDATOR_CLASS": "rulesite.oauth.validating.Validator",
    "OIDC_ISS_ENDPOINT": _PUBLIC_URL,  # the issuer, with or without OpenID Connect
    "OAUTH2_PROTECTED_RESOURCE_NAME": _NAME,
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_post", "client_secret_basic"],
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": 90 * 24 * 3600,  # Each use gives a new one.
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "CLIENT_SECRET_HASHER": "client_secret",
    "ALLOW_LOCALHOST_LOOPBACK": True,  # A program on the user's machine listens on a new port each time.
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,  # Only digests are stored.
}
