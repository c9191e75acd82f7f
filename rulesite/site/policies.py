"""The strict Content-Security-Policy, loosened only under the paths whose tools need it."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase


class PolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        for prefix, allowed in settings.CONTENT_SECURITY_ALLOWANCES.items():
            if request.path_info.startswith(prefix) and not report_only:
                parts.update = allowed | (parts.update or {})
        return parts
