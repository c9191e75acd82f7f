"""Importing this sets Django up on a temporary site, for the benchmarks that search in their own process.

With DATABASE_URL, which must name an empty database, they measure PostgreSQL.
"""

import atexit
import os
import shutil
import tempfile

import django
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "rulesite.settings"
os.environ["RULESITE_DATA_DIR"] = tempfile.mkdtemp(prefix="rulesite-benchmark-")
os.environ.setdefault("SECRET_KEY", "for benchmarks only")
atexit.register(shutil.rmtree, os.environ["RULESITE_DATA_DIR"], ignore_errors=True)
django.setup()
call_command("migrate", verbosity=0)
