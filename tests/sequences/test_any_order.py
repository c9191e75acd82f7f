"""After each of a seeded sequence of edits, every way of reading agrees with the model.

`SEQUENCES=500` runs that many sequences in place of a few.
"""

import os
from random import Random

import pytest
from django.test import Client
from django.utils import timezone

from assistant.lookups.cards import get_card
from assistant.lookups.errata import list_errata
from assistant.lookups.events import list_events
from assistant.lookups.paging import Window
from assistant.lookups.rulings import list_rulings
from assistant.lookups.sections import list_sections
from corpus.jobs import drain
from corpus.throttling import Limit
from rulings.admin.states import erratum_state, ruling_state
from rulings.doubtful import rulings_to_review
from rulings.in_force import RulesInForce
from tests.agents import agents  # noqa: F401
from tests.making import add_member, scope
from tests.rulesite.api.calling import Api
from tests.rulesite.site.pages import visit
from tests.sequences.editor import DAYS, TEXTS, Editor
from tests.sequences.model import CARD, CHAPTER_OF


def seeds(usual):
    return pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", usual))))


@pytest.fixture
def editor(book, seed, monkeypatch):
    made, localdate = [], timezone.localdate

    def models_date(value=None, *zone):
        return localdate(value, *zone) if value else made[0].model.today if made else DAYS[2]

    monkeypatch.setattr(timezone, "localdate", models_date)
    made.append(Editor(book, Random(seed)))
    return made[0]


@seeds(2)
def test_the_lookups_and_the_admin_agree_with_the_model(editor):
    game, model = editor.game, editor.model
    for _ in range(30):
        editor.step()
        for day, member in [(model.today, False), (editor.random.choice(DAYS), True), (DAYS[-1], False)]:
            read, refs = scope(game, as_of=day, reader=editor.by if member else None), model.edition(day).refs
            words = {subject: model.wording(subject, day, member) for subject in TEXTS}
            card, rulings = get_card(read, "Scout"), list_rulings(read).results
            assert {one.ref: one.preview for one in list_sections(read, depth=2).results if one.preview} == {
                refs[rule]: TEXTS[rule].format(words[rule]) for rule in CHAPTER_OF if words[rule]
            }
            assert card.text == TEXTS[CARD].format(words[CARD])
            assert [one.status for one in card.legality if one.state == "in_force"] == [model.legality(day)]
            assert {one.id: (one.answer, one.needs_review) for one in rulings} == model.rulings_in_force(
                day, member
            )
            assert {one.id for one in list_errata(read).results} == model.errata_in_force(day, member)
        named = {(one.kind, one.item) for one in list_events(scope(game), window=Window(0, 1000)).results}
        for kind, items in [("ruling", model.rulings), ("erratum", model.errata)]:
            ahead = {(kind, str(pk)) for pk, one in items.items() if one.start and one.start > model.today}
            assert not named & ahead
        standing, holds = model.rulings_in_force(model.today, True), ("In force", "Ending")
        queued = {one.ruling.pk for one in rulings_to_review(RulesInForce(game, model.today))}
        assert queued == {pk for pk, (_, flagged) in standing.items() if flagged}
        assert {one.pk for one in game.rulings.all() if ruling_state(one).name in holds} == set(standing)
        assert {one.pk for one in game.errata.all() if erratum_state(one).name in holds} == (
            model.errata_in_force(model.today, True)
        )


@pytest.mark.slow
@seeds(2)
def test_pages_search_answers_the_api_and_mcp_agree_with_the_model(editor, agents, monkeypatch):  # noqa: F811
    monkeypatch.setattr(Limit, "spend", lambda *arguments: None)
    public, member = (Reader(editor, agents, user) for user in (None, add_member(editor.game, "contributor")))
    for _ in range(20):
        editor.step()
        assert drain() == []
        # The member goes first, so that what is cached for them would reach the public if it could.
        day = editor.random.choice(DAYS)
        for reader, on in [(member, day), (public, day), (public, editor.model.today)]:
            reader.check_rulings(on)
            reader.check_card(on) if editor.subject == CARD else reader.check_rule(editor.subject, on)


class Reader:
    def __init__(self, editor, agents, user):  # noqa: F811
        self.model, self.random, self.is_member = editor.model, editor.random, bool(user)
        self.api, self.agent, self.browser = Api(editor.game, user), agents.here(user=user), Client()
        if user:
            self.browser.force_login(user)

    def page(self, url, day):
        return visit(self.browser, f"{url.partition('?')[0]}?as_of={day}")

    def ask(self, question, day):
        return self.api.post("ask", question=question, as_of=str(day))

    def check_rulings(self, day):
        expected = self.model.rulings_in_force(day, self.is_member)
        listed = self.api.results("rulings", as_of=day)
        assert {one["id"]: (one["answer"], one["needs_review"]) for one in listed} == expected
        told = self.agent.call("list_rulings", as_of=str(day))["results"]
        assert {one["id"]: (one["answer"], one.get("needs_review", False)) for one in told} == expected
        hits = self.api.results("search", q="judges", kind="ruling", k=50, as_of=day)
        assert {int(hit["id"]): (hit["text"], hit["needs_review"]) for hit in hits} == expected
        shown = self.page("/games/skirmish/rulings/", day).all("main article.ruling")
        assert sorted(
            (one.find_class("prose")[0].text_content().strip(), bool(one.find_class("caution")))
            for one in shown
        ) == sorted(expected.values())

        pk, ruling = self.random.choice(list(self.model.rulings.items()))
        answer = self.ask(ruling.question, day)
        cited = {int(one["id"]) for one in answer["citations"] if one["kind"] == "ruling"}
        assert cited <= set(expected)
        is_sound = expected.get(pk) == (ruling.answer, False)
        assert (pk in cited, pk in cited and answer["status"] == "answered") == (pk in expected, is_sound)
        has_page = ruling.has_begun(self.model.known(day, self.is_member))
        assert self.page(f"/games/skirmish/rulings/{pk}/", day).status == (200 if has_page else 404)

    def check_rule(self, rule, day):
        ref, word = self.model.edition(day).refs[rule], self.model.wording(rule, day, self.is_member)
        hits = self.api.results("search", q=rule, kind="section", as_of=day)
        found = [part["text"] for hit in hits for part in hit["parts"] if part["ref"] == ref]
        answer = self.ask(f"rule {ref}", day)
        if word is None:
            assert (found, answer["status"]) == ([], "not_covered")
            assert "deprecated" in self.api.get(f"sections/{ref}", 404, as_of=day)["message"]
            assert "deprecated" in self.agent.error("get_section", section_id=ref, as_of=str(day))
            edition = self.api.get("books/rules", as_of=day)["edition"]
            assert "deprecated" in self.page(f"/games/skirmish/rules/rules/{edition}/{ref}", day).text()
            return
        text, section = TEXTS[rule].format(word), self.api.get(f"sections/{ref}", as_of=day)
        assert (section["text"], found) == (text, [text])
        assert (answer["status"], answer["citations"][0]["quote"]) == ("answered", text)
        assert self.agent.call("get_section", section_id=ref, as_of=str(day))["text"] == text
        assert self.page(section["url"], day).text(".focus .large") == text

    def check_card(self, day):
        text = TEXTS[CARD].format(self.model.wording(CARD, day, self.is_member))
        status = self.model.legality(day)
        card, page = self.api.get("cards/Scout", as_of=day), self.page("/games/skirmish/cards/scout", day)
        [told] = self.agent.call("get_cards", names="Scout", as_of=str(day))["results"]
        [hit] = self.api.results("search", q="top of the deck", kind="card", as_of=day)
        assert [card["text"], page.text(".card .large"), told["text"], hit["text"]] == [text] * 4
        assert [one["status"] for one in card["legality"] + told["legality"]] == [status] * 2
        assert page.text(".legality .badge").lower() == status
        assert f"Scout is {status} in Standard" in self.ask("Is Scout banned in Standard?", day)["text"]
