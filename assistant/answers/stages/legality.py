"""Whether a card may be played. With no entry it is "not on the list" or "unknown", never "legal"."""

import re
from collections.abc import Sequence

from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer
from assistant.answers.stages.phrasing import cards_named, forms, matches, spellings, which_card
from assistant.citations.citing import cite_legality, cite_standings
from assistant.lookups.card_names import cards_like
from assistant.lookups.legality import Legality, find_format, legality_of, list_legality, standings
from assistant.lookups.list_versions import list_without
from assistant.lookups.paging import Window
from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from corpus.errors import NotFound
from corpus.folding import name_key
from corpus.models import Card, Format

MAX_LISTED = 40
MOST_SENTENCES = 3  # More formats than this make a table.

_LIMITED = "banned|restricted|suspended|forbidden|limited"
_LISTED = "on the ban ?(?:ned )?list"
_ALLOWED = "unbanned|(?:tournament[ -])?legal|illegal|allowed|playable"
_STATUS = rf"(?P<status>(?:{_LIMITED}|{_ALLOWED}|{_LISTED})(?: or (?:{_LIMITED}|legal|not))?)"
_WHY = "(?:(?:why|when|where|since when) )?"
_NOW = r"(?: (?:still|currently|now|right now|today|anymore|yet|to play|for play))*"
_IN = rf"{_NOW}(?: (?:in|for|from) (?P<format>.+?))?{_NOW}"
_ONE_CARD = forms(
    rf"{_WHY}(?:is|are|was|has|did) (?P<x>.+?){_NOW}(?: been| get)? {_STATUS}{_IN}",
    rf"(?P<x>.+?) (?P<status>{_LIMITED}|legal|legality|ban|ban status){_IN}",
    rf"(?:what is |what's )?(?:the )?(?P<status>legality|ban status) (?:of|for) (?P<x>.+?){_IN}",
    rf"(?:in )?(?:what|which) formats? is (?P<x>.+?) {_STATUS}(?: in)?(?P<format>)",
    rf"(?:can|may) (?:i|you|we){_NOW} (?P<status>play|use|run) (?P<x>.+) in (?P<format>.+?){_NOW}",
    rf"(?:is|are) (?P<x>.+?){_NOW} (?P<status>on) (?P<format>.+ list){_NOW}",
    rf"is (?P<x>.+) (?P<format>\S+)[ -](?P<status>legal){_NOW}",
    rf"(?:is|are) (?P<x>.+?){_NOW} (?P<format>\w+)(?P<status>){_NOW}",  # a list's name for a status
)
_LIST = forms(
    rf"(?:what|which)(?: \w+)?(?: is| are|'s){_NOW} (?:{_LIMITED}|{_LISTED}){_IN}",
    rf"(?:what is |what's |show (?:me )?)?(?:the )?(?:current )?(?:ban ?list|banned (?:list|cards)){_IN}",
    r"(?:the )?(?P<format>.+) ban ?list",
    rf"(?:what|which)(?: cards)?(?: is| are|'s){_NOW} on (?P<format>.+ list){_NOW}",
)


def answer(inquiry: Inquiry) -> Answer | None:
    scope = inquiry.scope
    for match in matches(_LIST, inquiry.phrase):
        format = _format(scope, match["format"])
        if format or not match["format"]:
            return _ban_list(scope, format)
    for match in matches(_ONE_CARD, inquiry.phrase):
        typed, format = match["format"], _format(scope, match["format"])
        # "Is it legal in response to an attack?" is a question about the rules.
        if typed and not format and not _sounds_like_a_format(typed, match["status"]):
            continue
        if not match["status"] and _is_of_the_rules(scope, typed):
            continue
        cards = cards_named(inquiry, match["x"])
        if not (cards or _unlisted(scope, match["x"])):
            cards = _partly_named(scope, match["x"], match["status"] or "on")
        if len(cards) > 1:
            return which_card(inquiry, match["x"], cards)
        entries = legality_of(scope, cards).get(cards[0].code, []) if cards else _unlisted(scope, match["x"])
        if cards or entries:
            name = scope.rules.label(cards[0]) if cards else entries[0].card
            asked = (
                [format.name if format else typed]
                if typed
                else [one.name for one in scope.game.formats.all()]
            )
            return _verdict(scope, name, entries, asked, cards[0] if cards else None)
    return None


def _verdict(
    scope: Scope, name: str, entries: Sequence[Legality], formats: Sequence[str], card: Card | None
) -> Answer:
    known = {entry.format for entry in entries if entry.state == "in_force"}
    asked = [entry for entry in entries if entry.format in formats]
    is_table = len(known.intersection(formats)) > MOST_SENTENCES
    citations = [cite_standings(scope, asked)] if is_table else [cite_legality(scope, one) for one in asked]
    lines = [citation.quote for citation in citations]
    unstated = [format for format in formats if format not in known]
    absent = _lists_without(scope, card, unstated) if card and unstated else {}
    if absent:
        lines.append(f"{name} is not on {_joined(list(absent.values()), 'or')}.")
    if unknown := [format for format in unstated if format not in absent]:
        lines.append(f"The status of {name} in {_joined(unknown)} is unknown: this site has no entry for it.")
    result = compose("answered" if citations or absent else "not_covered", "\n".join(lines), citations)
    result.text = result.lead
    if is_table:
        result.standings = standings(asked)
    return result


def _lists_without(scope: Scope, card: Card, formats: Sequence[str]) -> dict[str, str]:
    """By format, the whole lists that leave it out, in words."""
    lists = {}
    for format in scope.game.formats.filter(name__in=formats):
        if (day := list_without(scope, format, card)) is not None:
            name = re.sub(r"^the ", "", format.name, flags=re.I)
            name += "" if name.lower().endswith("list") else " list"
            lists[format.name] = f"the {name} of {day}" if day else f"the {name}"
    return lists


def _is_of_the_rules(scope: Scope, name: str) -> bool:
    return bool(scope.rules.find(name)) or terms_in_force(scope).named(name).exists()


def _ban_list(scope: Scope, format: Format | None) -> Answer:
    found = list_legality(scope, format=format.slug if format else None, window=Window(0, MAX_LISTED + 1))
    limited = [entry for entry in found.results if entry.status not in ("legal", "not_legal")]
    citations = [cite_legality(scope, entry) for entry in limited[:MAX_LISTED]]
    if not citations:
        return compose(
            "not_covered", f"This site lists no bans in {format.name if format else scope.game.name}."
        )
    more = (
        f"These are the first {MAX_LISTED}. The ban list has the rest." if len(limited) > MAX_LISTED else ""
    )
    result = compose("answered", "", citations, notice=more)
    result.text = "\n".join(citation.quote for citation in citations)
    return result


def _partly_named(scope: Scope, subject: str, status: str) -> list[Card]:
    """ "Is a bluff allowed?" is about the rules, though a card be called Clever Bluff."""
    name = spellings(subject)[-1]
    is_of_lists = re.search(rf"{_LIMITED}|ban|legal|^on$", status, re.I) and not re.match(
        r"an? ", subject, re.I
    )
    if not is_of_lists or _is_of_the_rules(scope, name):
        return []
    whole = re.compile(rf"\b{re.escape(name_key(name))}\b")
    return [
        card
        for card in cards_like(scope, name)
        if whole.search(f"{card.keys} {name_key(scope.rules.label(card))}")
    ]


def _unlisted(scope: Scope, subject: str) -> list[Legality]:
    """The entries of a card that is on the ban list but not in the card list."""
    for name in spellings(subject):
        if scope.game.legality.filter(card=None, card_name__iexact=name).exists():
            return [
                one for one in list_legality(scope, card=name, history=True).results if one.state != "past"
            ]
    return []


def _format(scope: Scope, typed: str | None) -> Format | None:
    for name in (
        (typed, re.sub(r"^(?:the|an?|my) | (?:format|decks?|play)$", "", typed, flags=re.I)) if typed else ()
    ):
        try:
            return find_format(scope, name)
        except NotFound:
            continue
    return None


def _sounds_like_a_format(typed: str, status: str) -> bool:
    if len(typed.split()) > 3 or status.lower() in ("play", "use", "run", "on", ""):
        return False
    return typed[0].isupper() or "ban" in status.lower() or typed.lower().endswith("format")


def _joined(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]
