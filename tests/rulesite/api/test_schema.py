"""The OpenAPI document, and that the API keeps to it."""

from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.wsgi import get_wsgi_application

from corpus.actions.tokens import issue_token
from corpus.models import Card, Import, PatchNote, Term
from rulesite.demo import load_demo
from rulings.models import Erratum, Ruling
from tests.making import command
from tests.snapshots import assert_as_kept, shape_of

EXAMPLES = 25  # for each operation


def test_the_document_is_valid_and_as_kept(client, tmp_path):
    command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "openapi.yaml")
    document = client.get("/api/v1/openapi.json").json()

    assert_as_kept(shape_of(document | {"info": {}}), Path(__file__).with_name("openapi.json"))


@pytest.mark.slow
def test_the_browsable_page_works_with_nothing_from_elsewhere(page, live_server, game):
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    page.goto(f"{live_server.url}/api/docs")
    page.get_by_text("The site's games").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    page.locator(".live-responses-table").get_by_text('"Skirmish"', exact=True).wait_for()
    assert page.get_by_role("button", name="Authorize", exact=True).is_visible()
    assert [url for url in asked if not url.startswith((live_server.url, "data:", "blob:"))] == []


@pytest.mark.slow
@pytest.mark.parametrize("with_token", [False, True])
def test_schemathesis_finds_no_server_error_or_departure(transactional_db, settings, monkeypatch, with_token):
    import schemathesis
    from hypothesis import HealthCheck, given, strategies
    from hypothesis import settings as tuning
    from schemathesis.checks import not_a_server_error
    from schemathesis.core.failures import FailureGroup
    from schemathesis.specs.openapi import checks

    # No job runs here, so a generated address is only stored. This makes sure of it.
    monkeypatch.setattr("importing.files.fetch", lambda *_, **__: pytest.fail("It tried to fetch."))
    settings.RATE_LIMIT = False
    load_demo()
    root = User.objects.create_superuser("root")
    headers = {"Authorization": f"Bearer {issue_token(root, 'Test', by=root)[1]}"} if with_token else {}
    ids = {
        "rulings": Ruling.objects.filter(game__slug="saltwind"),
        "errata": Erratum.objects.all(),
        "terms": Term.objects.filter(game__slug="saltwind"),
        "imports": Import.objects.all(),
    }
    real = {"game": "saltwind", "book": "core", "edition": "Second edition", "ref": "6.4"}
    real |= {"card": Card.objects.first().code, "slug": PatchNote.objects.get().slug}
    conformance = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    operations = sorted(
        (found.ok() for found in schema.get_all_operations()), key=lambda one: one.method != "get"
    )
    succeeded, failures = set(), []

    for operation in operations:
        rows = next((rows for name, rows in ids.items() if name in operation.path), None)
        known = real | ({"id": rows.order_by("pk").first().pk} if rows else {})
        cases = strategies.one_of(
            [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        )

        @tuning(
            max_examples=EXAMPLES,
            deadline=None,
            derandomize=True,
            suppress_health_check=list(HealthCheck),
            phases=["generate"],
        )
        @given(case=cases, dice=strategies.integers(0, 4))
        def check(known, case, dice):
            if dice < 4 and case.path_parameters:  # Made-up names alone would seldom get past a 404.
                case.path_parameters = {name: known[name] for name in case.path_parameters}
            response = case.call(headers=headers)
            case.validate_response(response, checks=conformance)
            if response.status_code < 300:
                succeeded.add(case.operation.label)

        try:
            check(known)
        except FailureGroup as failure:
            failures.append(f"{operation.label}: {failure}")

    assert not failures, "\n".join(failures)
    assert len(succeeded) >= (30 if with_token else 20)
