"""Who may reach the site, and how much they may send."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from rulesite.settings import environment as env
from rulesite.settings.storage import stored_secret_key

if env.text("DATABASE_URL") and not env.text("SECRET_KEY"):
    raise ImproperlyConfigured(
        "With DATABASE_URL, set SECRET_KEY to one long random value that all the site's processes share."
    )
SECRET_KEY = env.text("SECRET_KEY") or stored_secret_key()

PUBLIC_URL = env.text("RULESITE_PUBLIC_URL").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured(
        f"RULESITE_PUBLIC_URL must look like https://rules.example.org, with no path, not {PUBLIC_URL!r}."
    )

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains, which are not this site's to decide for
    "security.W021",  # HSTS preloading, which takes months to undo
    "oauth2_provider.W008",  # Redirects over plain HTTP. Registration allows them only to loopback.
]

# Only these addresses are believed when they say who the client is (X-Forwarded-For).
TRUSTED_PROXIES = env.items("RULESITE_TRUSTED_PROXIES", ["127.0.0.1", "::1"] if PUBLIC_URL else [])
RATE_LIMIT = env.flag("RULESITE_RATE_LIMIT", True)
FETCH_ALLOW = env.items("RULESITE_FETCH_ALLOW")
FETCH_PICTURES = env.flag("RULESITE_FETCH_PICTURES", True)

# For editors, who upload folders and write whole books. `serving.body_limit` holds the public to less.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
