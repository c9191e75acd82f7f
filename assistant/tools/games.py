"""Games, their books, and how those have changed."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from assistant.citations import Citation
from assistant.citations.citing import cite_patch_note, cite_rule
from assistant.lookups import changes, games, patch_notes
from assistant.lookups.paging import Window
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import (
    MAX_REPLY,
    MOST_ITEMS,
    Compact,
    Limit,
    Offset,
    Reply,
    fitting,
    page_hint,
    part_of,
)
from assistant.tools.rulings import OnCard, OnSection
from corpus.naming import find_book
from corpus.tree import standing
from rulings.in_force import RulesInForce


@part_of(games.Game, always="name url", given="description is_demo")
class Game(Compact):
    slug: str = Field(description="Pass this as `game`.")


class Games(Reply):
    count: int
    results: list[Game]


@part_of(games.Edition, always="label", given="effective_date")
class Edition(Compact):
    state: str = Field(description="past, in_force or upcoming.")


@part_of(games.Book, always="name kind")
class Book(Compact):
    slug: str = Field(description="Pass this as `book`.")
    editions: list[Edition] = Field(description="The newest first.")


class Sources(Reply):
    game: str
    attribution: str = ""
    books: list[Book]
    has: list[games.Content] = Field(description="The kinds of data that the game has.")
    formats: list[str] = []


@part_of(patch_notes.PatchNote, always="title url", given="release date summary body")
class PatchNote(Compact):
    rules: list[str] = []
    cards: list[str] = []


class PatchNotes(Reply):
    count: int
    results: list[PatchNote]


@part_of(changes.Change, always="change", given="old_ref new_ref title old_text new_text")
class Change(Compact):
    """To one rule."""


@part_of(changes.TermChange, always="change name", given="old_text new_text")
class TermChange(Compact):
    """To one term of the glossary."""


class Changes(Reply):
    book: str
    old: str
    new: str
    counts: dict[str, int] = Field(description="By kind of change, renumberings included.")
    terms: list[TermChange] = Field(default=[], description="Changes to the glossary, in the first reply.")
    count: int
    results: list[Change]
    url: str


@tool("Listing the games", takes=())
def list_games(call: Call, offset: Offset = 0) -> Games:
    """Use this when you don't know which games the site has, or another tool asks which game. Returns each
    game's name and the slug to pass as `game`. A site with no games gives an empty list.
    """
    found = games.list_games(call.caller.reader, call.caller.origin)
    shown = fitting(Game.of(game) for game in found[offset:])
    return Games(
        count=len(found), results=shown, more=page_hint(len(shown), len(found), offset, "There are none.")
    )


@tool("Listing the rulebooks", needs="rules")
def list_sources(call: Call, offset: Offset = 0) -> Sources:
    """Use this to choose a `book` or an edition, or to learn what there is for a game. Returns its rulebooks
    (core, expansion or tournament) with their editions and dates, its formats, and the kinds of data it
    has. An unknown game is an error that suggests near ones.
    """
    scope, found = call.scope, games.list_books(call.scope)
    shown = fitting(
        Book.of(book, editions=[Edition.of(one) for one in book.editions]) for book in found[offset:]
    )
    return Sources(
        game=scope.game.slug,
        attribution=scope.game.attribution,
        books=shown,
        has=sorted(games.contents_of(scope)),
        formats=[format.name for format in scope.game.formats.all()[:MOST_ITEMS]],
        more=page_hint(len(shown), len(found), offset, "No rulebook is published."),
    )


@tool("Reading the patch notes", needs="patch_notes")
def list_patch_notes(
    call: Call, section: OnSection = None, card: OnCard = None, offset: Offset = 0, limit: Limit = 10
) -> PatchNotes:
    """Use this for why a rule or card was changed or banned. Returns the publisher's notes, the newest first,
    with the rules and cards that each concerns. An unknown rule or card is an error that suggests near
    ones, and no notes is an empty list.
    """
    window = Window(offset, limit)
    found = patch_notes.list_patch_notes(call.scope, section=section, card=card, window=window)
    shown = fitting(
        PatchNote.of(
            note, rules=[rule.ref for rule in note.rules], cards=[card.name for card in note.cards]
        ).citing(cite_patch_note(note))
        for note in found.results
    )
    hint = page_hint(len(shown), found.count, offset, "There are no such patch notes.")
    return PatchNotes(count=found.count, results=shown, more=hint)


@tool("Comparing editions", needs="editions")
def compare_editions(
    call: Call,
    old: Annotated[
        str | None, Field(description="The earlier edition's label. By default, the one before.")
    ] = None,
    new: Annotated[
        str | None, Field(description="The later edition's label. By default, the one in force.")
    ] = None,
    renumberings: Annotated[bool, Field(description="Include rules of which only a number changed.")] = False,
    offset: Offset = 0,
    limit: Limit = 30,
) -> Changes:
    """Use this for what changed between two editions of a rulebook. Returns each rule that was added,
    removed, edited or moved, with its old and new ref and text. An unknown edition is an error that lists
    those there are. If several books have editions, the error lists them: repeat with `book`.
    """
    window = Window(offset, limit)
    diff = changes.compare_editions(call.scope, old, new, renumberings=renumberings, window=window)
    scope = replace(call.scope, book=find_book(call.scope.game, diff.new.book))
    before, after = (
        scope.rules.with_edition(games.find_editions(scope, one.slug)[0]) for one in (diff.old, diff.new)
    )
    terms = fitting(map(TermChange.of, diff.terms), MAX_REPLY // 2)
    shown = fitting(
        (
            Change.of(change, old_text=None if change.change == "moved" else change.old_text).citing(
                *_cited(scope, change.old_ref, before), *_cited(scope, change.new_ref, after)
            )
            for change in diff.results
        ),
        MAX_REPLY - sum(len(term.model_dump_json()) for term in terms),
    )
    hint = page_hint(len(shown), diff.count, offset, "No rule's wording changed.")
    if len(terms) < len(diff.terms):
        hint = f"{hint} The rest of the glossary's {diff.term_count} changes are at {diff.url}".strip()
    return Changes.of(
        diff,
        book=diff.new.book,
        old=diff.old.label,
        new=diff.new.label,
        results=shown,
        terms=terms,
        more=hint,
    )


def _cited(scope: Scope, ref: str | None, rules: RulesInForce) -> list[Citation]:
    found = rules.find(ref, [scope.book]) if ref and scope.book else []
    return [cite_rule(scope, rule, rules=rules) for rule in standing(found)]
