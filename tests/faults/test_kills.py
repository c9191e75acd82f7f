"""SIGKILL at random moments. No acknowledged edit is lost, and the index catches up by itself."""

import os
import random
import time

import pytest

from tests.faults.newsroom import Newsroom

KILLS = int(os.environ.get("TEST_KILLS", "50"))
PLANNING = "Planning…"

pytestmark = [pytest.mark.slow, pytest.mark.timeout(2400)]


def kill(process):
    process.kill()
    process.wait()


@pytest.mark.parametrize("set_up", ["real_site", "shared_site"])
def test_killing_the_server_a_worker_or_an_import(request, set_up):
    site = request.getfixturevalue(set_up)
    chance, newsroom = random.Random(9), Newsroom(site)
    running = {"server": site.start()} | ({"worker": site.start_worker()} if "REDIS_URL" in site.env else {})
    restart = {"server": site.start, "worker": site.start_worker}

    for _ in range(KILLS):
        victim = chance.choice([*running, "import"])
        newsroom.edit()  # However slow the machine, each kill has an acknowledged edit to lose.
        with newsroom.editing():
            if victim == "import":
                started = site.printed().count(PLANNING)
                process = site.spawn("ingest", newsroom.next_edition(), "--game", "skirmish")
                # Most of a command's life is its start, where a kill proves little.
                while site.printed().count(PLANNING) == started and process.poll() is None:
                    time.sleep(0.01)
                assert site.printed().count(PLANNING) > started, site.printed()
                time.sleep(chance.uniform(0, 0.8))
            else:
                process = running[victim]
                if chance.random() < 0.5:
                    newsroom.upload()
                time.sleep(chance.uniform(0, 1.2))
            kill(process)
        if victim in running:
            running[victim] = restart[victim]()
        newsroom.check_at_once()

    newsroom.check_caught_up()
    assert len(newsroom.standing) + len(newsroom.withdrawn) > KILLS / 2
