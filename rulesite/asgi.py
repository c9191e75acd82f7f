"""The site, the admin, the API and MCP as one ASGI application."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rulesite.settings")
django_application = get_asgi_application()

from rulesite.serving.body_limit import BodyLimit  # noqa: E402

application = BodyLimit(django_application)
