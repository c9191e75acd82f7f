"""Rulings, each with its rules under today's numbers."""

import datetime
from collections.abc import Sequence
from typing import Literal

from django.db.models import Q, prefetch_related_objects
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from assistant.lookups.card_names import card_meant
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import lineages_under
from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput, NotFound
from rulings import models
from rulings.formatting import Part, Style, located
from rulings.models import Citation
from rulings.models.rulings import RulingQuerySet
from rulings.review import WITH_CITATIONS, Checker

Authority = Literal["official", "community"]


class Cite(BaseModel):
    ref: str | None = Field(description="Today's number. Null if the rule is gone, or was never found.")
    cited_as: str
    book: str | None


class Link(BaseModel):
    kind: Literal["rule", "card", "mention"] = Field(
        description="mention: a rule number in the ruling's prose."
    )
    text: str = Field(description="A mention as it is written, a rule's number today, or a card's name.")
    target: str = Field(description="The rule's number today, or the card's id.")
    url: str
    image_url: str | None = Field(default=None, description="Of a card's picture.")


class Styling(BaseModel):
    """A stretch of the question or the answer that its file emphasised or linked."""

    part: Part
    start: int
    end: int
    style: Style
    address: str  # of a link, as its file has it
    url: str  # of our page for that, if there is one


class Ruling(BaseModel):
    id: int
    kind: Literal["card", "general", "policy"]
    number: str = Field(description="The publisher's own, such as Q119.")
    topic: str
    question: str
    answer: str
    authority: Authority
    source_name: str
    source_url: str
    date: datetime.date | None
    cards: list[str]
    cites: list[Cite]
    links: list[Link]
    needs_review: bool = Field(description="A text that it cites has changed since it was last checked.")
    superseded_by: int | None = Field(description="The id of the ruling that has replaced it.")
    url: str
    styling: SkipJsonSchema[list[Styling]] = Field(default=[], exclude=True)  # for the site's pages


def rulings_in_force(scope: Scope) -> RulingQuerySet:
    return models.Ruling.objects.filter(game=scope.game).in_force(scope.day, scope.reader).by_authority()


def list_rulings(
    scope: Scope,
    *,
    section: str | None = None,
    card: str | None = None,
    authority: str | None = None,
    kind: str | None = None,
    topic: str | None = None,
    window: Window = FIRST,
) -> Listing[Ruling]:
    """Official before community, then the newest first. `section` takes in its descendants."""
    rulings = rulings_in_force(scope)
    if section:
        rulings = rulings.citing(lineages_under(scope, section))
    elif scope.book:
        rulings = rulings.filter(
            pk__in=Citation.objects.filter(kind="rule", book=scope.book).values("ruling")
        )
    if card:
        rulings = rulings.about(card_meant(scope, card))
    for name, value, choices in (
        ("authority", authority, models.Ruling.Authority),
        ("kind", kind, models.Ruling.Kind),
    ):
        if value and value not in choices.values:
            raise InvalidInput(f"{name} must be {' or '.join(choices.values)}, not “{value[:40]}”.")
        rulings = rulings.filter(Q(**{name: value}) if value else Q())
    if topic:
        rulings = rulings.filter(topic__iexact=topic.replace("\0", ""))
    return listing(rulings, window, lambda rows: describe_rulings(scope, rows))


def get_ruling(scope: Scope, pk: int) -> Ruling:
    """One in force, or a superseded one, which says what replaced it."""
    found = scope.game.rulings.begun(scope.day, scope.reader).filter(pk=pk if 0 < pk < 2**63 else 0).first()
    if found is None:
        raise NotFound(f"There is no ruling {pk}. It may have been withdrawn.")
    return describe_rulings(scope, [found])[0]


def describe_rulings(scope: Scope, rulings: Sequence[models.Ruling]) -> list[Ruling]:
    rules = scope.rules
    prefetch_related_objects(rulings, WITH_CITATIONS)
    rules.load_card_errata(cited.card for ruling in rulings for cited in ruling.citations.all() if cited.card)
    checker = Checker(rules)
    return [_describe(scope, ruling, checker) for ruling in rulings]


def _describe(scope: Scope, ruling: models.Ruling, checker: Checker) -> Ruling:
    rules = checker.rules
    cards, cites, links = [], [], []
    pages: dict[str, str] = {}  # ours, by the address in its file
    for citation in ruling.citations.all():
        rule = rules.locate(citation.lineage_id)
        card = citation.card if citation.card and citation.card.is_known_on(rules.known_day) else None
        if citation.kind == Citation.Kind.CARD:
            cards.append(rules.label(card) if card else citation.cited_as)
        if citation.kind == Citation.Kind.RULE:
            book = citation.book.slug if citation.book else None
            cites.append(Cite(ref=rule.ref if rule else None, cited_as=citation.cited_as, book=book))
        if card:
            url = pages[citation.link] = scope.links.card(card.code)
            if citation.kind == Citation.Kind.CARD:
                picture = scope.links.card_picture(card)
                links.append(
                    Link(kind="card", text=rules.label(card), target=card.code, url=url, image_url=picture)
                )
        elif rule:
            url = pages[citation.link] = scope.links.section(rules.edition_of(rule), rule.ref)
            if citation.kind == Citation.Kind.RULE:
                links.append(Link(kind="rule", text=rule.ref, target=rule.ref, url=url))
            elif not citation.link:
                links.append(Link(kind="mention", text=citation.cited_as, target=rule.ref, url=url))
    replacement = ruling.replacement_on(scope.rules.known_day)
    copied = (
        "id",
        "kind",
        "number",
        "topic",
        "question",
        "answer",
        "authority",
        "source_name",
        "source_url",
        "date",
    )
    return Ruling(
        **{name: getattr(ruling, name) for name in copied},
        cards=cards,
        cites=cites,
        links=links,
        needs_review=not all(map(checker.holds, ruling.citations.all())),
        superseded_by=replacement.pk if replacement else None,
        url=scope.links.ruling(ruling.pk),
        styling=_styling(ruling, pages | {"": ""}),
    )


def _styling(ruling: models.Ruling, pages: dict[str, str]) -> list[Styling]:
    texts: dict[Part, str] = {"question": ruling.question, "answer": ruling.answer}
    return [
        Styling(
            part=part,
            start=start,
            end=end,
            style=phrase["style"],
            address=phrase["address"],
            url=pages.get(phrase["address"], ""),
        )
        for part, text in texts.items()
        for start, end, phrase in located(ruling.formatting, part, text)
    ]
