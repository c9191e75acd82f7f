from pydantic import Field

from assistant.lookups import sections, terms
from assistant.lookups.changes import RuleHistory, rule_history
from assistant.lookups.paging import Listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import BookQuery, Paged, Query, SectionQuery


class EditionQuery(BookQuery):
    edition: str | None = Field(None, description="An edition's label. By default, the one in force.")


class ContentsQuery(Paged, EditionQuery):
    parent: str | None = Field(None, description="List this section's children, not the top level.")
    depth: int = Field(1, ge=1, le=20, description="How many levels to list, in the book's order.")


class RefQuery(EditionQuery):
    offset: int = Field(0, ge=0, description="Start at this child. A long section gives `next_offset`.")


class TermsQuery(SectionQuery):
    q: str | None = Field(None, description="Words of a name or alias.")


class Sections(Endpoint):
    @operation("list_sections")
    def get(self, query: ContentsQuery) -> Listing[sections.Entry]:
        """The table of contents"""
        return sections.list_sections(
            self.scope(query),
            parent=query.parent,
            edition=query.edition,
            depth=query.depth,
            window=query.window,
        )


class Section(Endpoint):
    @operation("get_section")
    def get(self, query: RefQuery, ref: str) -> sections.SectionInContext:
        """A section in force, with its children, errata and rulings

        The ref may be written as people write it. A miss is a 404 with suggestions, and a ref that two books
        share is a 409 with the candidates.
        """
        return sections.get_section(self.scope(query), ref, edition=query.edition, offset=query.offset)


class History(Endpoint):
    @operation("get_history")
    def get(self, query: EditionQuery, ref: str) -> RuleHistory:
        """A rule's wordings and numbers in every edition, with its errata and rulings"""
        return rule_history(self.scope(query), ref, edition=query.edition)


class Terms(Endpoint):
    @operation("list_terms")
    def get(self, query: TermsQuery) -> Listing[terms.Term]:
        """The glossary"""
        return terms.list_terms(self.scope(query), section=query.section, q=query.q, window=query.window)


class Term(Endpoint):
    @operation("get_term")
    def get(self, query: Query, id: int) -> terms.Term:
        """One term"""
        return terms.get_term(self.scope(query), id)
