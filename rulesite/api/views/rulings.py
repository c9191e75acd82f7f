from typing import Literal

from pydantic import Field

from assistant.editing import rulings as editing
from assistant.editing.review import ReviewItem, list_review
from assistant.lookups import rulings
from assistant.lookups.paging import Listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import AboutQuery, Day, Paged, Query
from rulings.actions.rulings import confirm_ruling, supersede_ruling


class RulingsQuery(AboutQuery):
    authority: rulings.Authority | None = Field(None, description="Only official, or only community ones.")
    kind: Literal["card", "general", "policy"] | None = Field(None, description="Only those of this kind.")
    topic: str | None = Field(None, description="Only those under this topic.")


class Confirmation(editing.Change):
    as_of: Day = None


class Replacement(editing.Change):
    replacement: int = Field(description="The id of the ruling that takes over. A draft is published.")


class Rulings(Endpoint):
    @operation("list_rulings")
    def get(self, query: RulingsQuery) -> Listing[rulings.Ruling]:
        """Rulings in force: official before community, then the newest first"""
        filters = query.model_dump(include={"section", "card", "authority", "kind", "topic"})
        return rulings.list_rulings(self.scope(query), window=query.window, **filters)

    @operation("add_ruling", token=True, status=201)
    def post(self, body: editing.NewRuling) -> editing.EditedRuling:
        """Add a ruling

        It is a draft unless `status` says otherwise.
        """
        return editing.write_ruling(self.scope(), body)


class Ruling(Endpoint):
    @operation("get_ruling")
    def get(self, query: Query, id: int) -> rulings.Ruling:
        """A ruling in force, or a superseded one with the id of its replacement"""
        return rulings.get_ruling(self.scope(query), id)

    @operation("change_ruling", token=True)
    def patch(self, body: editing.RulingChange, id: int) -> editing.EditedRuling:
        """Change, publish or withdraw a ruling"""
        return editing.write_ruling(self.scope(), body, id)


class Stored(Endpoint):
    @operation("get_stored_ruling", token=True)
    def get(self, id: int) -> editing.EditedRuling:
        """A ruling in any status, with the version to send when you change it"""
        scope = self.scope()
        return editing.describe_edited(scope, [editing.stored_ruling(scope, id)])[0]


class Confirm(Endpoint):
    @operation("confirm_ruling", token=True)
    def post(self, body: Confirmation, id: int) -> editing.EditedRuling:
        """Mark a ruling as still correct under the wording in force"""
        scope = self.scope(body)
        ruling = editing.stored_ruling(scope, id, body.version)
        confirm_ruling(ruling, by=scope.reader, rules=scope.rules, reason=body.reason)
        return editing.describe_edited(scope, [ruling])[0]


class Supersede(Endpoint):
    @operation("supersede_ruling", token=True)
    def post(self, body: Replacement, id: int) -> editing.EditedRuling:
        """Replace a ruling by another"""
        scope = self.scope()
        old, new = (
            editing.stored_ruling(scope, id, body.version),
            editing.stored_ruling(scope, body.replacement),
        )
        return editing.describe_edited(
            scope, [supersede_ruling(old, new, by=scope.reader, reason=body.reason)]
        )[0]


class Drafts(Endpoint):
    @operation("list_draft_rulings", token=True)
    def get(self, query: Paged) -> Listing[editing.EditedRuling]:
        """Rulings that are drafts or wait for an editor"""
        return editing.list_unpublished(self.scope(query), query.window)


class Review(Endpoint):
    @operation("list_review", token=True)
    def get(self, query: Paged) -> Listing[ReviewItem]:
        """The review queue

        Rulings whose cited wording has changed, then errata that do not fit their text.
        """
        return list_review(self.scope(query), query.window)
