"""Finding the one rule that a ref means, and naming a rule briefly."""

from pydantic import BaseModel, Field

from assistant.lookups.games import find_editions
from assistant.lookups.scope import Scope
from corpus.errors import Ambiguous, Choice, InvalidInput, NotFound
from corpus.models import Lineage
from corpus.tree import Rule, tree_of
from rulings.in_force import RulesInForce

MAX_REF = 300
_PREVIEW = 100


class RuleLink(BaseModel):
    ref: str
    book: str
    title: str = Field(description="Its heading, or else its first words.")
    url: str


def find_rule(scope: Scope, ref: str, edition: str | None = None) -> tuple[Rule, RulesInForce]:
    """The rule, and the rules that it is one of: those in force, or those under the named edition."""
    ref = ref.strip()
    if not ref or len(ref) > MAX_REF:
        raise InvalidInput(f"Give a rule's number or heading, of at most {MAX_REF} characters.")
    editions = find_editions(scope, edition) if edition else scope.editions
    found = [(rule, one) for one in editions if (rule := tree_of(one).find(ref))]
    # An edition that is named shows what it printed. Otherwise a deprecated rule is not a rule.
    current = [(rule, one) for rule, one in found if edition or not rule.deprecated]
    if len(current) > 1:
        choices = [Choice("book", one.book.slug, f"{one.book.name} {rule.ref}") for rule, one in current]
        raise Ambiguous(f"{len(current)} books have a rule {ref}.", choices)
    if current:
        rule, one = current[0]
        return rule, scope.rules.with_edition(one) if edition else scope.rules
    if found:
        rule = found[0][0]
        raise NotFound(
            f"Rule {rule.ref} is deprecated and no longer applies. {rule.deprecation_note}".strip()
        )
    if not editions:
        raise NotFound(f"{scope.game.name} has no rules in force on {scope.day}.")
    near = [
        near
        for tree in map(tree_of, editions)
        for near in tree.index.suggest(ref)
        if not tree.by_ref[near].deprecated
    ]
    where = editions[0].book.name if scope.book else scope.game.name
    raise NotFound(f"{where} has no rule “{ref[:80]}”.", list(dict.fromkeys(near))[:5])


def follow_rule(scope: Scope, uid: str, edition: str = "") -> tuple[Rule, RulesInForce]:
    """A rule by its identity: in the edition of that slug, or in force, or else in the latest that has it."""
    lineage = Lineage.objects.filter(book__game=scope.game, uid=uid).first()
    if lineage and not edition and (rule := scope.rules.locate(lineage.pk)):
        return rule, scope.rules
    if lineage:
        printings = (
            lineage.book.editions.published().readable_by(scope.reader).filter(sections__lineage=lineage)
        )
        if found := (printings.filter(slug=edition) if edition else printings).newest_first().first():
            return tree_of(found).by_lineage[lineage.pk], scope.rules.with_edition(found)
    raise NotFound("There is no such rule.")


def link_to(scope: Scope, rule: Rule, rules: RulesInForce | None = None) -> RuleLink:
    rules = rules or scope.rules
    edition = rules.edition_of(rule)
    return RuleLink(
        ref=rule.ref,
        book=edition.book.slug,
        title=rule.title or preview(rules.wording(rule).text),
        url=scope.links.section(edition, rule.ref),
    )


def link_to_lineage(scope: Scope, lineage_id: int | None) -> RuleLink | None:
    rule = scope.rules.locate(lineage_id)
    return link_to(scope, rule) if rule else None


def lineages_under(scope: Scope, ref: str) -> list[int]:
    """Of the section and its descendants."""
    return [rule.lineage_id for rule in find_rule(scope, ref)[0].walk()]


def preview(text: str) -> str:
    words = " ".join(text[: 2 * _PREVIEW].split())
    return words if len(words) <= _PREVIEW else words[:_PREVIEW].rsplit(" ", 1)[0] + "…"
