"""Rulings and errata."""

from typing import Annotated, Literal

from pydantic import Field

from assistant.citations.citing import cite_erratum, cite_ruling
from assistant.lookups import errata, rulings
from assistant.lookups.paging import Window
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import Compact, Limit, Offset, Reply, fitting, page_hint, part_of

OnSection = Annotated[
    str | None, Field(description="Only those on this rule or anything under it, by its ref.")
]
OnCard = Annotated[str | None, Field(description="Only those on this card or piece, by its name or id.")]


@part_of(
    rulings.Ruling,
    always="id kind answer url",
    given="topic question source_name source_url date cards cites",
)
class Ruling(Compact):
    number: str = Field(default="", description="The publisher's own.")
    authority: rulings.Authority = Field(description="Official outranks community. Always say which it is.")
    needs_review: bool = Field(default=False, description="A text that it cites has changed: trust the text.")


@part_of(errata.Erratum, always="id after url", given="ref book card note date revoked_date source_name")
class Erratum(Compact):
    before: str = Field(default="", description="The wording that it replaces.")
    state: errata.State = Field(
        description="applied or absorbed: the text has it. conflict: it does not fit."
    )


class Rulings(Reply):
    count: int
    results: list[Ruling]


class Errata(Reply):
    count: int
    results: list[Erratum]


def shown_ruling(scope: Scope, ruling: rulings.Ruling) -> Ruling:
    return Ruling.of(ruling).citing(cite_ruling(scope, ruling))


def shown_erratum(scope: Scope, erratum: errata.Erratum) -> Erratum:
    shown = Erratum.of(erratum, card=erratum.card or (None if erratum.ref else erratum.cited_as))
    return shown if erratum.state == "revoked" else shown.citing(cite_erratum(scope, erratum))


@tool("Reading the rulings", core=True, needs="rulings")
def list_rulings(
    call: Call,
    section: OnSection = None,
    card: OnCard = None,
    authority: Annotated[
        rulings.Authority | None, Field(description="Only official or community ones.")
    ] = None,
    kind: Annotated[Literal["card", "general", "policy"] | None, Field(description="Only this kind.")] = None,
    topic: Annotated[str | None, Field(description="Only those filed under exactly this topic.")] = None,
    offset: Offset = 0,
    limit: Limit = 20,
) -> Rulings:
    """Use this for every ruling on a rule or card; to find one by subject, use search_rules. Returns the
    rulings in force, official ones first, each with its source and its rules under today's numbers. An
    unknown rule or card is an error that suggests near ones, and no rulings is an empty list.
    """
    window = Window(offset, limit)
    found = rulings.list_rulings(
        call.scope, section=section, card=card, authority=authority, kind=kind, topic=topic, window=window
    )
    shown = fitting(shown_ruling(call.scope, ruling) for ruling in found.results)
    hint = page_hint(len(shown), found.count, offset, "There are no such rulings.")
    return Rulings(count=found.count, results=shown, more=hint)


@tool("Reading the errata", needs="errata")
def list_errata(
    call: Call,
    section: OnSection = None,
    card: OnCard = None,
    revoked: Annotated[bool, Field(description="Include errata that have been revoked.")] = False,
    offset: Offset = 0,
    limit: Limit = 20,
) -> Errata:
    """Use this to learn what was corrected, and when. Other tools already give the corrected text. Returns
    the errata in force, the newest first, with the wording before and after. An unknown rule or card is an
    error that suggests near ones, and no errata is an empty list.
    """
    window = Window(offset, limit)
    found = errata.list_errata(call.scope, section=section, card=card, revoked=revoked, window=window)
    shown = fitting(shown_erratum(call.scope, erratum) for erratum in found.results)
    hint = page_hint(len(shown), found.count, offset, "There are no such errata.")
    return Errata(count=found.count, results=shown, more=hint)
