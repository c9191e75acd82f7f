from pydantic import Field

from assistant.editing.errata import EditedErratum, ErratumChange, list_drafts, stored_erratum, write_erratum
from assistant.lookups import errata
from assistant.lookups.paging import Listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import AboutQuery, Paged, Query


class ErrataQuery(AboutQuery):
    revoked: bool = Field(False, description="Add those that have been revoked.")


class Errata(Endpoint):
    @operation("list_errata")
    def get(self, query: ErrataQuery) -> Listing[errata.Erratum]:
        """Errata in force, the newest first"""
        filters = query.model_dump(include={"section", "card", "revoked"})
        return errata.list_errata(self.scope(query), window=query.window, **filters)

    @operation("add_erratum", token=True, status=201)
    def post(self, body: ErratumChange) -> EditedErratum:
        """Add an erratum

        It needs `rule` or `card`, and `before`. It is a draft unless `draft` is false.
        """
        return write_erratum(self.scope(), body)


class Erratum(Endpoint):
    @operation("get_erratum")
    def get(self, query: Query, id: int) -> errata.Erratum:
        """A published erratum, even if it is revoked or upcoming"""
        return errata.get_erratum(self.scope(query), id)

    @operation("change_erratum", token=True)
    def patch(self, body: ErratumChange, id: int) -> EditedErratum:
        """Change, publish or revoke an erratum"""
        return write_erratum(self.scope(), body, id)


class Stored(Endpoint):
    @operation("get_stored_erratum", token=True)
    def get(self, id: int) -> EditedErratum:
        """An erratum, even a draft, with the version to send when you change it"""
        return stored_erratum(self.scope(), id)


class Drafts(Endpoint):
    @operation("list_draft_errata", token=True)
    def get(self, query: Paged) -> Listing[EditedErratum]:
        """Errata that are drafts"""
        return list_drafts(self.scope(query), query.window)
