"""The public site, and what a browser may load on each part of the server."""

from rulesite.settings import environment as env

SITE_NAME = env.text("RULESITE_SITE_NAME", "Rulesite")

_SELF = ["'self'"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": _SELF,
        "style-src": _SELF,
        "img-src": _SELF,
        "font-src": _SELF,
        "connect-src": _SELF,
        "form-action": _SELF,
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Added under each path. Unfold's Alpine evaluates its attributes, and both tools write inline styles.
# Neither may run an inline script.
CONTENT_SECURITY_ALLOWANCES = {
    "/admin/": {"script-src": ["'unsafe-eval'"], "style-src": ["'unsafe-inline'"], "img-src": ["data:"]},
    "/api/docs": {"style-src": ["'unsafe-inline'"], "img-src": ["data:"], "worker-src": ["blob:"]},
}
