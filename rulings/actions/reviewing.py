"""Decisions in review. Each holds only for the wording that the editor was shown."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from corpus.access import require
from corpus.actions.items import begin_edit, lock, save_item
from corpus.actors import Actor
from corpus.changes import announce
from corpus.dates import today
from corpus.errors import Conflict
from corpus.folding import fingerprint
from corpus.models import Edition, Game, Role, Term
from rulings.actions.rulings import confirm_ruling
from rulings.glossary import GlossaryChecker, TermDoubt
from rulings.in_force import RulesInForce
from rulings.models import Erratum, Ruling
from rulings.review import Checker, Doubt, fit_in_force


def rules_for_review(
    game: Game, edition: Edition | None = None, ruling: Ruling | None = None
) -> RulesInForce:
    """Today's, or an edition's. A ruling that has yet to start is held against those of its first day."""
    rules = RulesInForce(game, ruling.review_day if ruling else today())
    return rules.with_edition(Edition.objects.get(pk=edition.pk)) if edition else rules


def ruling_as_shown(ruling: Ruling, doubts: Sequence[Doubt]) -> str:
    """Send it with the page, and give it back to `confirm_as_shown`."""
    return fingerprint(str(ruling.version), *(f"{doubt.citation.pk} {doubt.now}" for doubt in doubts))


def erratum_as_shown(erratum: Erratum, text: str) -> str:
    return fingerprint(str(erratum.version), text)


def term_as_shown(term: Term, doubts: Sequence[TermDoubt]) -> str:
    return fingerprint(*(doubt.print_for(term) for doubt in doubts))


def require_as_shown(ruling: Ruling, shown: str, edition: Edition | None = None) -> RulesInForce:
    """Call inside a transaction. The rules that it returns cannot change until that ends."""
    lock(ruling.game)
    rules = rules_for_review(ruling.game, edition, ruling)
    if ruling_as_shown(ruling, Checker(rules).doubts(ruling)) != shown:
        raise Conflict(f"“{ruling}”, or what it cites, changed after you opened the page. Look at it again.")
    return rules


@transaction.atomic
def confirm_as_shown(
    ruling: Ruling, shown: str, *, by: Actor, edition: Edition | None = None, reason: str = ""
) -> Ruling:
    rules = require_as_shown(ruling, shown, edition)
    return confirm_ruling(
        ruling, by=by, rules=rules, reason=reason or (f"Still correct under {edition}" if edition else "")
    )


@transaction.atomic
def keep_as_shown(erratum: Erratum, shown: str, *, by: Actor, edition: Edition | None = None) -> Erratum:
    """It does not fit the text but is worth showing. It returns to review if the text changes again."""
    lock(erratum.game)
    _, text = fit_in_force(erratum, rules_for_review(erratum.game, edition))
    if erratum_as_shown(erratum, text) != shown:
        raise Conflict(f"{erratum}, or its text, changed after you opened the page. Look at it again.")
    erratum.kept_beside = fingerprint(text)
    return save_item(erratum, by=by, reason="Kept beside the text")


@transaction.atomic
def confirm_term_as_shown(term: Term, shown: str, *, by: Actor, edition: Edition | None = None) -> Term:
    """Its definition agrees with the rules as corrected. It returns to review if either changes."""
    require(by, Role.EDITOR, term.game)
    lock(term.game)
    doubts = GlossaryChecker(rules_for_review(term.game, edition)).doubts(term)
    if term_as_shown(term, doubts) != shown:
        raise Conflict(f"“{term}”, or its rule, changed after you opened the page. Look at it again.")
    term.accepted = [*term.accepted, *(doubt.print_for(term) for doubt in doubts)]
    return save_item(term, by=by, reason="Still correct", action="confirmed")


@transaction.atomic
def drop_unresolved(ruling: Ruling, citation_ids: Iterable[int], *, by: Actor) -> None:
    """Give up on citations that name no rule or card."""
    begin_edit(ruling, by=by)
    ruling.citations.filter(pk__in=list(citation_ids), lineage=None, card=None).delete()
    announce(ruling.game, [ruling], public=False)
