from typing import Annotated

import pytest
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel, Field

from assistant.answers import ask
from assistant.catalogue import listed_tools
from assistant.tools import Call, tool
from tests.fake_claude import calls, cites, last_said, says
from tests.making import scope


class Price(BaseModel):
    card: str
    dollars: int


@tool("Checking the price", outside=True, procedure="For a card's price, call this and give it in dollars.")
def get_price(call: Call, card: Annotated[str, Field(description="Its name.")]) -> Price:
    """Today's price of a card."""
    return Price(card=card, dollars={"Scout": 4}[card])


def listing(**options):
    @tool("Listing", **options)
    def list_sections(call: Call) -> Price:
        """Our own."""
        return Price(card="", dollars=0)

    return list_sections


@tool("Following")
def get_imports(call: Call) -> Price:
    """It has the name of an editors' tool."""
    return Price(card="", dollars=0)


clashing, replacing = listing(), listing(replaces=True)


def test_an_owners_tool_brings_its_subject_into_scope_and_is_labelled_outside(skirmish, claude, settings):
    settings.ANSWER_TOOLS = [f"{__name__}.get_price"]
    claude.will(calls("get_price", card="Scout"), says(cites("outside the rules: get_price", "It is $4.")))

    answer = ask(scope(skirmish.game), "What does a Scout cost?")

    assert "get_price: For a card's price" in claude.requests[0]["system"][0]["text"]
    assert "Checking the price" in [step.label for step in answer.trace]
    assert answer.text == "It is $4 [outside the rules: get_price]."
    [citation] = answer.citations
    assert (citation.kind, citation.outside, citation.quote) == ("tool", True, "card: Scout\ndollars: 4")
    assert "outside the rules" in answer.notice
    assert ask(scope(skirmish.game), "What does a Scout cost?").stage != "cache"
    assert get_price in listed_tools(None)


def test_a_fault_in_an_owners_tool_stays_inside(skirmish, claude, settings):
    settings.ANSWER_TOOLS = [f"{__name__}.get_price"]
    claude.will(calls("get_price", card="Secret"))

    assert ask(scope(skirmish.game), "Can a tapped unit block?").status == "answered"
    assert "The tool failed" in last_said(claude.requests[1]) and "KeyError" not in str(claude.requests)


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["clashing"], "has the name of a built-in tool"),
        (["get_price", "get_price"], "is taken"),
        (["get_imports"], "is taken"),
        (["listing"], "needs the decorator"),
        (["missing"], "cannot be imported"),
    ],
)
def test_a_bad_tool_stops_the_site_at_start_up(settings, names, said):
    settings.ANSWER_TOOLS = [f"{__name__}.{name}" for name in names]

    with pytest.raises(ImproperlyConfigured, match=said):
        apps.get_app_config("assistant").ready()


def test_a_tool_may_say_that_it_replaces_a_built_in(db, settings):
    settings.ANSWER_TOOLS = [f"{__name__}.replacing"]

    assert [one.description for one in listed_tools(None) if one.name == "list_sections"] == ["Our own."]
