"""The site, the admin, the API and MCP as one ASGI application."""

import os
from typing import cast

from django.core.asgi import get_asgi_application
from starlette.types import ASGIApp

from rulesite import __version__

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rulesite.settings")
django_application = get_asgi_application()

from mcp_bridge.http import WithMcp  # noqa: E402
from rulesite.serving.body_limit import BodyLimit  # noqa: E402
from rulesite.serving.page_cache import PageCache  # noqa: E402

application = PageCache(BodyLimit(WithMcp(cast(ASGIApp, django_application), __version__)))
