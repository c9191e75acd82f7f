from urllib.parse import quote

import pytest
from django.core.cache import cache

from corpus.models import Game, Legality, PatchNote
from rulings.models import Erratum, Ruling
from tests.rulesite.site.pages import Page, crawl
from tests.rulesite.site.scenes import entrances, furnish

HOSTILE = "<evil a='\"><evil evil=1 x=\"' evil=1></title><script>evil()</script> [a](javascript:evil())"


@pytest.mark.slow
def test_hostile_text_in_every_field_stays_text_on_every_page(db, client):
    furnish(words=HOSTILE)
    for model in (Ruling, Erratum, Legality, PatchNote):
        model.objects.update(source_url="javascript:evil()")
    Game.objects.update(attribution_url="javascript:evil()")
    typed = ["ask?q", "search?q", "contribute?q", "cards/?name", "terms/?name", "rulings/?card", "?as_of"]

    found = crawl(client, *entrances(), *(f"/games/skirmish/{url}={quote(HOSTILE)}" for url in typed))
    for url in list(found):
        cache.clear()
        found[f"{url} in place"] = client.get(url, headers={"HX-Request": "true"})
    found["/"] = client.get(f"/?find={quote(HOSTILE)}")

    assert len(found) > 80
    for url, response in found.items():
        assert response.status_code < 400 or quote(HOSTILE) in url, url
        root = Page(client, response).root if "html" in response["Content-Type"] else None
        if root is None:
            assert "<evil" not in response.text, url
            continue
        assert root.xpath("//evil | //@evil | //script[not(@src)] | //@style") == [], url
        assert [link for link in root.xpath("//@href") if link.startswith("javascript")] == [], url
    assert HOSTILE in Page(client, found["/games/skirmish/rules/rules/new/1.1"]).text(".prose.large")


@pytest.mark.parametrize("url", ["/", "/nothing", "/games/skirmish/"])
def test_public_pages_run_nothing_inline_and_load_nothing_from_elsewhere(game, client, url):
    policy = dict(part.split(" ", 1) for part in client.get(url)["Content-Security-Policy"].split("; "))

    assert set(policy.values()) == {"'self'", "'none'"}
    assert policy["default-src"] == policy["base-uri"] == policy["frame-ancestors"] == "'none'"


def test_admin_may_evaluate_but_still_runs_no_inline_script(db, client):
    assert "script-src 'self' 'unsafe-eval'" in client.get("/admin/login/")["Content-Security-Policy"].split(
        "; "
    )
