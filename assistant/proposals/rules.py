"""Proposals about one rule: an alias for it, or its proofreading."""

from functools import cached_property

from pydantic import Field

from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals.base import Case, Id, Line, Showing, Wish, aimed, with_icon_codes
from assistant.proposals.naming import Names
from corpus.actions.sections import add_alias, mark_proofread
from corpus.actors import Actor
from corpus.errors import Conflict, NotFound
from corpus.folding import name_key
from corpus.models import Lineage, Section


class AliasWish(Wish):
    rule: str = Field(description="A ref.")
    alias: str = Field(min_length=1, max_length=200, description="What fans call it.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        lineage = names.rule(self.rule)
        subject, summary = (lineage.pk, name_key(self.alias)), f"“{self.alias}” for {self.rule}"
        return aimed(
            scope,
            Proposal.Kind.ALIAS,
            subject,
            summary,
            rule=lineage,
            alias=self.alias,
            edition=names.edition,
        )


class AliasCase(Case):
    lineage: Lineage

    def state(self) -> list[object]:
        """An alias names the rule, whatever its wording."""
        return [self.rule(self.lineage.pk).uid, self._has_it()]

    def check(self) -> None:
        if self._has_it():
            raise Conflict("The rule has this alias already.")

    def show(self) -> Showing:
        rule = self.rule(self.lineage.pk)
        lines = [Line("Alias", self.content["alias"], ""), Line(f"Rule {rule.ref}", self.wording(rule))]
        return Showing("A search for these words then leads to the rule.", lines, [self.lineage])

    def accept(self, by: Actor) -> None:
        add_alias(self.lineage, self.content["alias"], by=by, reason=self.reason)

    def _has_it(self) -> bool:
        return name_key(self.content["alias"]) in map(name_key, self.lineage.aliases)


class SectionWish(Wish):
    id: Id = Field(description="From list_inbox. Alone, it says that the text is right.")
    title: str | None = Field(None, max_length=500, description="As printed.")
    text: str | None = Field(None, max_length=100_000, description="All of it, as printed.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        section = Section.objects.filter(edition__book__game=scope.game, pk=self.id).first()
        if section is None:
            raise NotFound(f"{scope.game.name} has no section with the id {self.id}.")
        stored = f"{section.title} {section.text}"
        words = {
            name: typed and with_icon_codes(scope.game, typed, stored)
            for name, typed in (("title", self.title), ("text", self.text))
        }
        verdict = "is right" if self.title is None and self.text is None else "is corrected"
        summary = f"{section.ref} of {section.edition} {verdict}"
        return aimed(scope, Proposal.Kind.SECTION, section.pk, summary, section=section.pk, **words)


class SectionCase(Case):
    @cached_property
    def section(self) -> Section:
        sections = Section.objects.filter(edition__book__game=self.game)
        return self.row(sections.select_related("edition__book__game"), "section")

    def state(self) -> list[object]:
        section = self.section
        return [section.title, section.text, section.examples, section.needs_proofreading, section.doubts]

    def check(self) -> None:
        if not (self.section.needs_proofreading or self.section.doubts):
            raise Conflict("This section is not in doubt. A change to a rule is an erratum.")

    def show(self) -> Showing:
        section = self.section
        lines = [
            Line("Title", self._proposed("title"), section.title),
            Line("Text", self._proposed("text"), section.text),
            Line("Examples", "\n\n".join(section.examples)),
            Line("Doubts", "\n".join(section.doubts)),
        ]
        has_excerpt = bool(section.boxes and section.edition.source_id)
        return Showing("Saves this wording for all dates, as proofread.", lines, [section], has_excerpt)

    def accept(self, by: Actor) -> None:
        self.section.title, self.section.text = self._proposed("title"), self._proposed("text")
        mark_proofread(self.section, by=by, reason=self.reason)

    def _proposed(self, name: str) -> str:
        return getattr(self.section, name) if self.content[name] is None else self.content[name]
