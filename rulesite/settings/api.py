"""The REST API."""

from rulesite import __version__

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rulesite.api.authentication.TokenOrSession"],
    "DEFAULT_PARSER_CLASSES": ["rulesite.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "rulesite.api.errors.error_response",
    "URL_FORMAT_OVERRIDE": None,  # Here `format` is a game's format.
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Rulesite",
    "DESCRIPTION": "The rules, errata and rulings in force. Reads are public; writes take an editor's token.",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_PATCH": False,  # It would mark our models, and rename them in each later document.
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": ["rulesite.api.openapi.describe_paths"],
    "TAGS": [
        {"name": name} for name in ("questions", "rules", "rulings", "errata", "cards", "games", "imports")
    ],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "token": {
                "type": "http",
                "scheme": "bearer",
                "description": "Make one under “API tokens” in the admin.",
            }
        }
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Any page may read what the public can, and be an OAuth client. The API takes no cookie or token from it.
CORS_URLS_REGEX = r"^/(api/v1/|\.well-known/oauth-|oauth/(register|token|revoke)$)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS", "POST"]
CORS_ALLOW_HEADERS = ["accept", "content-type", "if-none-match", "mcp-protocol-version"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]
