import os
import subprocess
import sys

import pytest

SCRIPT = """
import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

django.setup()
old = MigrationExecutor(connection).migrate([("assistant", "0002_test_questions")]).apps
game = old.get_model("corpus", "Game").objects.create(name="Tag", slug="tag")
for helpful, comment in [(False, "Wrong rule"), (None, ""), (True, "")]:
    old.get_model("assistant", "Question").objects.create(
        game=game, text=str(helpful), unanswered=0, answer={}, setting={}, helpful=helpful, comment=comment
    )
new = MigrationExecutor(connection).migrate([("assistant", "0003_ratings")]).apps
ratings = new.get_model("assistant", "Rating").objects.order_by("helpful")
print(list(ratings.values_list("question__text", "helpful", "comment")))
"""


@pytest.mark.slow
def test_ratings_given_before_the_upgrade_are_kept(tmp_path):
    own = {
        "DJANGO_SETTINGS_MODULE": "rulesite.settings",
        "RULESITE_DATA_DIR": str(tmp_path),
        "DATABASE_URL": "",
    }

    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=os.environ | own, text=True)

    assert printed.strip() == str([("False", False, "Wrong rule"), ("True", True, "")])
