"""The stages, by the names that `RULESITE_STAGES` uses. Each is tried in turn, until one has an answer."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Event
from assistant.answers.stages import cache, definitions, legality, model, quote, rule_number, rulings
from assistant.lookups.games import Content


@dataclass(frozen=True)
class Stage:
    name: str
    run: Callable[[Inquiry], Answer | Generator[Event, None, Answer | None] | None]
    label: str = ""  # for the trace, if it answers
    needs: Content | None = None


STAGES = {
    stage.name: stage
    for stage in (
        Stage("cache", cache.recall, "Recalling an earlier answer"),
        Stage("rule", rule_number.answer, "Looking up the rule", "rules"),
        Stage("ruling", rulings.own_question, "Finding the ruling on this very question", "rulings"),
        Stage("legality", legality.answer, "Checking legality", "legality"),
        Stage("rulings", rulings.listed, "Listing the rulings", "rulings"),
        Stage("glossary", definitions.term, "Looking in the glossary", "terms"),
        Stage("card", definitions.card, "Looking up its text", "cards"),
        Stage("model", model.answer),
        Stage("quote", quote.answer, "Choosing what to quote"),
    )
}


def stage_named(name: str) -> Stage:
    """A built-in stage, or the dotted path of a function that takes an `Inquiry`."""
    if name in STAGES:
        return STAGES[name]
    try:
        run = import_string(name)
    except ImportError as error:
        raise ImproperlyConfigured(
            f"RULESITE_STAGES names {name!r}, which is not one of {', '.join(STAGES)} "
            f"and cannot be imported: {error}."
        ) from error
    short = name.rpartition(".")[2]
    return Stage(short, run, short.replace("_", " ").capitalize())


def check_stages() -> None:
    for name in settings.ANSWER_STAGES:
        stage_named(name)
