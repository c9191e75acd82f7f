from typing import Literal

from pydantic import Field

from assistant.lookups import cards, patch_notes
from assistant.lookups.legality import Legality, list_legality
from assistant.lookups.paging import Listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import AboutQuery, CardQuery, Query


class CardsQuery(CardQuery):
    q: str | None = Field(None, description="Words of a name or nickname.")


class LegalityQuery(CardQuery):
    format: str | None = Field(None, description="A format's name or slug.")
    status: Literal["legal", "banned", "restricted", "suspended", "not_legal"] | None = Field(
        None, description="Only entries with this status."
    )
    history: bool = Field(False, description="Add past entries, and those announced for later.")


class Cards(Endpoint):
    @operation("list_cards")
    def get(self, query: CardsQuery) -> Listing[cards.Card]:
        """Cards by name, with their text in force"""
        return cards.list_cards(self.scope(query), card=query.card, q=query.q, window=query.window)


class Card(Endpoint):
    @operation("get_card")
    def get(self, query: Query, card: str) -> cards.Card:
        """A card, by its id, its name or the code of a printing"""
        return cards.get_card(self.scope(query), card)


class Entries(Endpoint):
    @operation("list_legality")
    def get(self, query: LegalityQuery) -> Listing[Legality]:
        """Bans, restrictions and unbans

        The latest entry for each card in each format. A card with no entry is unknown, not legal.
        """
        filters = query.model_dump(include={"card", "format", "status", "history"})
        return list_legality(self.scope(query), window=query.window, **filters)


class PatchNotes(Endpoint):
    @operation("list_patch_notes")
    def get(self, query: AboutQuery) -> Listing[patch_notes.PatchNote]:
        """Patch notes, the newest first"""
        scope = self.scope(query)
        return patch_notes.list_patch_notes(
            scope, section=query.section, card=query.card, window=query.window
        )


class PatchNote(Endpoint):
    @operation("get_patch_note")
    def get(self, query: Query, slug: str) -> patch_notes.PatchNote:
        """One patch note"""
        return patch_notes.get_patch_note(self.scope(query), slug)
