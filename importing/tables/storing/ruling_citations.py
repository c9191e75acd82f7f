"""A ruling's citations: those that its file gives, beside those that editors and other files have given."""

from collections.abc import Collection

from corpus.models import Card
from importing.tables.storing.batch import Target
from importing.tables.storing.ruling_rows import RulingRow, rule_token
from importing.tables.storing.waiting import delete_citations
from rulings.citations import Citer
from rulings.models import Citation, Ruling
from rulings.spreadsheets import former_number

Kind = Citation.Kind


class Citations:
    def __init__(self, target: Target, citer: Citer, cards: Collection[Card]) -> None:
        self.target = target
        self.citer = citer
        self.cards = cards
        self.added: list[Citation] = []
        self.removed: list[Citation] = []
        self._former: dict[int, dict[str, list[int]]] = {}
        self._loaded: set[int] = set()

    def wanted(self, ruling: Ruling, row: RulingRow) -> dict[str, Citation]:
        """By token. A file with no column for rules cites those that a ruling's prose names."""
        rules = self.citer.rules_on(ruling.date)
        if row.cards and id(rules) not in self._loaded:
            self._loaded.add(id(rules))
            rules.load_card_errata(self.cards)
        wanted = {
            token: self.citer.card(ruling, found.card, found.cited_as) for token, found in row.cards.items()
        }
        for token, found in row.rules.items():
            wanted[token] = Citation(
                ruling=ruling, kind=Kind.RULE, cited_as=found.cited_as[:300], book=found.book
            )
            if found.rule:
                self.citer.attach(wanted[token], found.rule, ruling.date)
        promote = self.target.lacks(row.record.place, "rules")
        for citation in self.citer.mentions(ruling, list(wanted.values()), promote=promote):
            wanted[f"{'mention' if citation.kind == Kind.MENTION else 'prose'}:{citation.cited_as}"] = (
                citation
            )
        targets: dict[object, str] = {}
        for token, citation in wanted.items():
            targets.setdefault(_target(citation) or token, token)
        return {token: wanted[token] for token in targets.values()}

    def reconcile(
        self,
        ruling: Ruling,
        wanted: dict[str, Citation],
        base: set[str],
        others: set[str],
        *,
        redated: bool,
        edit: bool,
    ) -> tuple[bool, bool]:
        """Whether any changed, and whether an editor had removed one that the file gives.

        `base` are the tokens that this list gave last time, and `others` those that must stay.
        """
        count = len(self.added), len(self.removed)
        existing = list(ruling.citations.all())
        unclaimed = list(existing)
        overwrite = edit or self.target.run.options.overwrite
        disputed = False
        for token, citation in wanted.items():
            same = (old for old in existing if _target(citation) and _target(old) == _target(citation))
            # An export's numbers are up to date, whatever the citations were first written as.
            renumbered = edit and citation.kind == Kind.RULE and citation.is_resolved
            written = (old for old in unclaimed if token in _tokens(old) and not renumbered)
            old = next(same, None) or next(written, None)
            if old is None:
                disputed |= token in base and not edit
                if token not in base or overwrite:
                    self.added.append(citation)
            elif old in unclaimed:
                unclaimed.remove(old)
                # A number that has not changed goes on meaning the rule that it meant.
                moved = redated and not old.pinned and old.lineage_id != citation.lineage_id
                if citation.is_resolved and (moved or not old.is_resolved):
                    self.removed.append(old)
                    self.added.append(citation)
        for old in unclaimed:
            tokens = _tokens(old)
            if old.kind == Kind.MENTION or edit or (tokens & base and not tokens & others):
                self.removed.append(old)
        changed = count != (len(self.added), len(self.removed))
        if changed:
            cited = [old for old in existing if old.kind != Kind.MENTION]
            self._former[ruling.pk] = {
                "rules": [old.lineage_id for old in cited if old.lineage_id],
                "cards": [old.card_id for old in cited if old.card_id],
            }
        return changed, disputed

    def close_history(self) -> None:
        """Call before the rulings are saved: their earlier versions keep the citations that they had."""
        for pk, cited in self._former.items():
            Ruling.history.filter(id=pk, cited__isnull=True).update(cited=cited)

    def save(self) -> None:
        journal = self.target.run.journal
        journal.changing(self.removed)
        delete_citations(self.removed)
        journal.created(Citation.objects.bulk_create(self.added, batch_size=500))


def _target(citation: Citation) -> tuple[str, int] | None:
    found = citation.lineage_id or citation.card_id
    return (citation.kind, found) if found and citation.kind != Kind.MENTION else None


def _tokens(citation: Citation) -> set[str]:
    """Each token that may have led to it."""
    written = citation.cited_as
    if citation.kind == Kind.CARD:
        return {f"card?{written}", *([f"card:{citation.card.code}"] if citation.card else [])}
    if citation.kind == Kind.MENTION:
        return {f"mention:{written}"}
    books = ("", citation.book.slug if citation.book else "")
    numbers = (written, former_number(written))
    return {f"prose:{written}", *(rule_token(book, number) for book in books for number in numbers)}
