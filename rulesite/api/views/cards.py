from pydantic import Field, RootModel

from assistant.lookups import cards, patch_notes
from assistant.lookups.legality import Legality, Status, list_legality
from assistant.lookups.list_versions import ListVersion, list_versions
from assistant.lookups.paging import Listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import AboutQuery, CardQuery, Paged, Query


class CardsQuery(CardQuery):
    q: str | None = Field(None, description="Words of a name or nickname.")
    where: list[str] = Field(
        [],
        description="Filters that must all hold: STAT:VALUE, STAT:2..4, type:X, set:X, list:FORMAT, "
        "status:WORD, or a status and a format, as in banned:FORMAT.",
    )
    sort: str = Field("", description="name, type, set or a stat, after - for the highest first.")
    brief: bool = Field(False, description="Leave out texts, errata and rulings.")


class VersionsQuery(Paged):
    format: str | None = Field(None, description="A format's name or slug.")


class LegalityQuery(CardQuery):
    format: str | None = Field(None, description="A format's name or slug.")
    status: Status | None = Field(None, description="Only entries with this status.")
    history: bool = Field(False, description="Add past entries, and those announced for later.")


class ListedCard(RootModel[cards.Card | cards.BriefCard]):
    """In full, unless `brief` was asked for."""


class Cards(Endpoint):
    @operation("list_cards")
    def get(self, query: CardsQuery) -> Listing[ListedCard]:
        """Cards by name, with their text in force"""
        selection = cards.Selection(query.card, query.q, query.where, query.sort)
        found = (cards.list_briefly if query.brief else cards.list_cards)(
            self.scope(query), selection, query.window
        )
        return Listing(count=found.count, results=[ListedCard(card) for card in found.results])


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


class Versions(Endpoint):
    @operation("list_legality_versions")
    def get(self, query: VersionsQuery) -> Listing[ListVersion]:
        """What each version of a ban list added, changed and lifted, the newest first"""
        return list_versions(self.scope(query), format=query.format, window=query.window)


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
