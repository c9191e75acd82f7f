"""The glossary."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import RuleLink, lineages_under, link_to
from assistant.lookups.scope import Scope
from corpus import models
from corpus.errors import NotFound
from corpus.folding import name_key
from corpus.models.terms import TermQuerySet
from corpus.naming import near
from rulings.glossary import GlossaryChecker
from rulings.in_force import RulesInForce


class Term(BaseModel):
    id: int
    name: str
    definition: str
    summary: str
    category: str
    aliases: list[str]
    rule: RuleLink | None = Field(description="The rule that defines it.")
    book: str | None = Field(description="The book in whose glossary it stands.")
    edition: str | None
    page: int | None
    needs_review: bool = Field(description="It repeats a wording of a rule that an erratum has changed.")
    url: str


def terms_in_force(scope: Scope) -> TermQuerySet:
    return scope.game.terms.readable_by(scope.reader).under(scope.editions).defer("imported")


def list_terms(
    scope: Scope, *, section: str | None = None, q: str | None = None, window: Window = FIRST
) -> Listing[Term]:
    """By name. `q` keeps those with these words in a name or alias."""
    terms = terms_in_force(scope)
    if section:
        terms = terms.filter(lineage__in=lineages_under(scope, section))
    for word in name_key((q or "").replace("\0", "")).split()[:10]:
        terms = terms.filter(keys__contains=word)
    return listing(terms, window, lambda rows: describe_terms(scope, rows))


def find_terms(scope: Scope, name: str) -> list[Term]:
    """Those of that name, or else those with that alias. Two books may each define it."""
    found = list(terms_in_force(scope).named(name.replace("\0", "")))
    if not found:
        names = terms_in_force(scope).values_list("name", flat=True)
        raise NotFound(f"{scope.game.name} has no term “{name[:80]}”.", near(name, names))
    return describe_terms(scope, [term for term in found if name_key(term.name) == name_key(name)] or found)


def get_term(scope: Scope, pk: int) -> Term:
    """A link to a past edition's entry leads to the entry of that name in force."""
    known = models.Term.objects.filter(game=scope.game, pk=pk if 0 < pk < 2**63 else 0)
    if term := terms_in_force(scope).filter(pk__in=known).first():
        return describe_terms(scope, [term])[0]
    if past := known.filter(edition__status=models.Edition.Status.PUBLISHED).first():
        return find_terms(scope, past.name)[0]
    raise NotFound(f"There is no term {pk}.")


def describe_terms(
    scope: Scope, terms: Sequence[models.Term], rules: RulesInForce | None = None
) -> list[Term]:
    """Each must stand under `rules`, which are the scope's by default."""
    rules = rules or scope.rules
    editions = {edition.pk: edition for edition in rules.editions}
    checker = GlossaryChecker(rules)
    return [
        Term(
            **{
                name: getattr(term, name)
                for name in ("id", "name", "definition", "summary", "category", "aliases", "page")
            },
            rule=link_to(scope, rule, rules) if (rule := rules.locate(term.lineage_id)) else None,
            book=editions[term.edition_id].book.slug if term.edition_id else None,
            edition=editions[term.edition_id].label if term.edition_id else None,
            needs_review=bool(checker.doubts(term)),
            url=scope.links.term(term.pk),
        )
        for term in terms
    ]
