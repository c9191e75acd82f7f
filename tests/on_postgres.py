"""`python -m tests.on_postgres [pytest options]` runs the tests on a PostgreSQL server that it starts."""

import os
import sys

from rulesite.cli import main
from tests.servers import Postgres

if __name__ == "__main__":
    server = Postgres()
    try:
        os.environ["TEST_DATABASE_URL"] = server.new_database()
        main(["test", *sys.argv[1:]])
    finally:
        server.remove()
