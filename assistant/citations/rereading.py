"""Reading again what an earlier answer cited, to see whether it still stands."""

from assistant.citations import citing
from assistant.citations.citation import Citation
from assistant.citations.whole_rules import rules_shown, text_of
from assistant.lookups.cards import get_card
from assistant.lookups.errata import get_erratum
from assistant.lookups.games import published_editions
from assistant.lookups.patch_notes import get_patch_note
from assistant.lookups.rulings import get_ruling, rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import get_term
from corpus.errors import Ambiguous, NotFound
from corpus.tree import standing, tree_of


def reread(scope: Scope, cited: Citation) -> Citation | None:
    """As it would be cited now: with no quote if it is no longer in force, and None if it may not be read.

    `scope` must be of all the game's books.
    """
    try:
        return _reread(scope, cited)
    except (NotFound, Ambiguous):
        return None


def still_says(now: Citation, cited: Citation) -> bool:
    """A new note tells of an erratum, a ban or a doubt."""
    return all(line in now.quote for line in cited.quote.splitlines()) and now.note in cited.note


def _reread(scope: Scope, cited: Citation) -> Citation | None:
    match cited.kind, cited.id:
        case "section", _:
            return _rules(scope, cited)
        case "ruling", str(pk):
            now = citing.cite_ruling(scope, get_ruling(scope, int(pk)))
            return now if rulings_in_force(scope).filter(pk=pk).exists() else _lapsed(now)
        case "erratum", str(pk):
            return citing.cite_erratum(scope, get_erratum(scope, int(pk)))
        case "term", str(pk):
            return citing.cite_term(scope, get_term(scope, int(pk)))
        case "patch_note", str(slug):
            return citing.cite_patch_note(get_patch_note(scope, slug))
        case "card", str(code):
            return citing.cite_card(scope, get_card(scope, code, max_rulings=0))
        case "legality", str(code):
            card = get_card(scope, code, max_rulings=0)
            entries = [citing.cite_legality(scope, entry) for entry in card.legality]
            entries += [citing.cite_standings(scope, card.legality)] if card.legality else []
            lifted = _lapsed(cited.model_copy(update={"url": card.url}))
            return next((entry for entry in entries if entry.quote == cited.quote), lifted)
        case "legality", None:
            return cited.model_copy(update={"url": scope.links.home()})
    return cited


def _rules(scope: Scope, cited: Citation) -> Citation | None:
    rules = standing(rules_shown(scope, cited))
    if rules and len(rules) == len(cited.refs):
        named = next((rule for rule in rules if rule.ref == cited.ref), rules[0])
        return citing.cite_rule(scope, named, [(rule, text_of(scope, rule) or rule.title) for rule in rules])
    for edition in published_editions(scope):
        is_cited = (edition.book.slug, edition.label) == (cited.book, cited.edition)
        if is_cited and set(cited.refs) <= tree_of(edition).by_ref.keys():
            url = scope.links.section(edition, cited.ref or "")
            return _lapsed(cited.model_copy(update={"url": url, "figures": [], "excerpt_url": None}))
    return None


def _lapsed(citation: Citation) -> Citation:
    return citation.model_copy(update={"quote": ""})
