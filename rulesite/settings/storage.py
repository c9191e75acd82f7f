"""The data folder, which holds all of a site's state and which only its owner can read."""

import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from rulesite.settings import environment as env

DATA_DIR = (
    Path(env.text("RULESITE_DATA_DIR") or platformdirs.user_data_dir("rulesite")).expanduser().resolve()
)

try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(DATA_DIR.iterdir()):  # An empty folder that someone made for us.
        with suppress(PermissionError):
            DATA_DIR.chmod(0o700)
except OSError as error:
    raise ImproperlyConfigured(
        f"The data folder {DATA_DIR} cannot be made: {error.strerror}. Set RULESITE_DATA_DIR to another."
    ) from error


def stored_secret_key() -> str:
    path = DATA_DIR / "secret_key"
    try:
        with FileLock(DATA_DIR / "secret_key.lock", mode=0o600):
            path.touch(mode=0o600)
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50), encoding="ascii")
            return path.read_text(encoding="ascii")
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {DATA_DIR} cannot be written: {error.strerror}."
        ) from error
