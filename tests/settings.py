"""The real settings, on a data folder of the test run's own and none of the developer's services."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("RULESITE_", "ANTHROPIC_")) or name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY"):
        os.environ[f"OUTER_{name}"] = os.environ.pop(name)

os.environ["RULESITE_DATA_DIR"] = tempfile.mkdtemp(prefix="rulesite-tests-")
atexit.register(shutil.rmtree, os.environ["RULESITE_DATA_DIR"], ignore_errors=True)
os.environ["RULESITE_MODELS"] = "off"
os.environ["RULESITE_FETCH_PICTURES"] = "off"  # Real card lists hold real addresses.
if os.environ.get("TEST_DATABASE_URL"):
    os.environ |= {"DATABASE_URL": os.environ["TEST_DATABASE_URL"], "SECRET_KEY": "for tests only"}

from rulesite.settings import *  # noqa: E402, F403
from rulesite.settings import DATABASES, PASSWORD_HASHERS  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS.insert(0, "django.contrib.auth.hashers.MD5PasswordHasher")
