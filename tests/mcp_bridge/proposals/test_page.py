"""The admin's lists of proposals."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.actors import OPERATOR
from rulings.actions.rulings import publish_ruling
from rulings.models import Ruling


def test_the_status_filter_goes_by_what_has_become_of_each(office):
    office.send(text="%PDF-1.4 cut short", filename="broken.pdf")
    draft = office.agent.call("propose_ruling", question="Published by hand?", answer="Yes.")
    publish_ruling(Ruling.objects.get(pk=draft["id"]), by=OPERATOR)
    office.propose(aliases=[{"rule": "1.1", "alias": "riffle"}])

    listed = {
        status: [row[0] for row in office.desk.open(f"assistant/proposal/?status={status}").rows]
        for status in ("importing", "failed", "waiting", "settled")
    }

    assert listed == {
        "importing": [],
        "failed": ["broken.pdf"],
        "waiting": ["“riffle” for 1.1"],
        "settled": ["Published by hand?"],
    }


def test_a_page_reads_the_rules_once_and_then_only_the_name_of_each_link(office):
    def queries_with(*aliases):
        office.agent.call("propose_changes", aliases=[{"rule": "1.1", "alias": one} for one in aliases])
        office.page()
        with CaptureQueriesContext(connection) as made:
            office.page()
            office.desk.open("assistant/proposal/?p=1")
        return len(made)

    assert queries_with("riffle") + 3 == queries_with("mix", "stir", "jumble")
