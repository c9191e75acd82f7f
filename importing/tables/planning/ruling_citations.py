"""A ruling's citations: those that its file gives, beside those that editors and other files have given."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property

from importing.tables.planning.batch import Target
from importing.tables.planning.exported import Edits
from importing.tables.planning.ruling_rows import RulingRow, rule_token
from importing.tables.records import Notice, Place
from rulings.citations import CHECKED
from rulings.formatting import labels_by_address
from rulings.links import Linker, kinds_of
from rulings.models import Citation, Ruling
from rulings.spreadsheets import former_number

Kind = Citation.Kind

_MOST_UNPLACED = 10


class Citations:
    def __init__(self, target: Target) -> None:
        self.target, self.plan, self.citer = target, target.plan, target.rules.citer
        self._loaded: set[int] = set()
        self._problems: dict[str, list[Notice]] = {Kind.CARD: [], Kind.RULE: []}
        self._dead_links: dict[str, Place] = {}

    @cached_property
    def _linker(self) -> Linker:
        phrases = (phrase for record in self.target.records.rulings for phrase in record.formatting)
        return Linker(self.citer, {(one["address"], one["words"]) for one in phrases if one["address"]})

    def wanted(self, ruling: Ruling, row: RulingRow) -> dict[str, Citation]:
        """By token. A file with no column for rules cites those that a ruling's prose names."""
        rules = self.citer.rules_on(ruling.date)
        if row.cards and id(rules) not in self._loaded:
            self._loaded.add(id(rules))
            rules.load_card_errata(self.target.cards.cards.values())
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
        wanted = {token: wanted[token] for token in targets.values()}
        for address, label in labels_by_address(row.record.formatting).items():
            if kinds_of(address):
                link = Citation(ruling=ruling, kind=Kind.MENTION, cited_as=label[:300], link=address)
                self._linker.aim(link, label, wanted.values())
                wanted[f"link:{address}"] = link
        return wanted

    def add(self, row: RulingRow, wanted: Mapping[str, Citation]) -> None:
        for token, citation in wanted.items():
            self.plan.add(citation, shown=False)
            self._note(row, token, citation)

    def merge(
        self,
        ruling: Ruling,
        row: RulingRow,
        wanted: Mapping[str, Citation],
        base: set[str],
        others: set[str],
        former: str,
        *,
        redated: bool,
    ) -> None:
        """`base` are the tokens that this list gave last time, and `others` those that must stay."""
        existing = list(ruling.citations.all())
        unclaimed, added, removed = list(existing), [], []
        for token, citation in wanted.items():
            same = (old for old in existing if _target(citation) and _target(old) == _target(citation))
            if citation.link:  # It has a row of its own, and is a mere link beside another with its target.
                if next((old for old in same if old.link != citation.link), None):
                    citation.kind, citation.accepted, citation.checked_wording = Kind.MENTION, [], ""
                same = (old for old in existing if old.link == citation.link)
            written = (old for old in unclaimed if token in _tokens(old))
            old = next(same, None) or next(written, None)
            if old is None:
                if token not in base or self.plan.options.overwrite:
                    added.append(citation)
                    self._note(row, token, citation)
                continue
            self._note(row, token, citation if citation.is_resolved else old)
            if old in unclaimed:
                unclaimed.remove(old)
                # A number that has not changed goes on meaning the rule that it meant.
                moved = redated and not (old.pinned or old.link) and old.lineage_id != citation.lineage_id
                if citation.is_resolved and (moved or not old.is_resolved):
                    removed.append(old)
                    added.append(citation)
        for old in unclaimed:
            tokens = _tokens(old)
            is_dropped = tokens & base and not tokens & others
            if is_dropped or (_is_in_prose(old) and ruling.statement != former):
                removed.append(old)
        if ruling.statement == former and not redated:  # The numbers in its prose mean what they meant.
            added, removed = ([one for one in side if not _is_in_prose(one)] for side in (added, removed))
        for link in (one for one in added if one.link and one.is_resolved and one.kind == Kind.MENTION):
            staying = [one for one in [*existing, *added] if not any(one is gone for gone in removed)]
            self._linker.aim(link, labels_by_address(row.record.formatting)[link.link], staying)
        self._change(ruling, added, removed, former)

    def take_edits(self, ruling: Ruling, row: RulingRow, edits: Edits, former: str) -> None:
        """From an exported file, whose numbers are up to date whatever they were first written as."""
        wanted = self.wanted(ruling, row)
        existing = [one for one in ruling.citations.all() if not (one.link and one.kind == Kind.MENTION)]
        added, removed = [], []
        for kind in Kind:
            theirs = {_identity(one): (token, one) for token, one in wanted.items() if one.kind == kind}
            ours = {_identity(one): one for one in existing if one.kind == kind}
            for token, _ in list(theirs.values()):  # A rule that has gone is exported by its former number.
                if former_one := next((one for one in ours.values() if _is_former(token, one)), None):
                    theirs = {key: pair for key, pair in theirs.items() if pair[0] != token}
                    ours.pop(_identity(former_one))
            is_edited = ruling.statement != former if kind == Kind.MENTION else kind in edits.fields
            if not is_edited or theirs.keys() == ours.keys():
                continue
            new, now = (sorted(map(str, side)) for side in (theirs, ours))
            base = now if kind == Kind.MENTION else edits.base(kind.value, new, now)
            if base != now and not self.plan.options.overwrite:
                if base != new:
                    cited = [one for _, one in theirs.values()]
                    self.plan.show(ruling, "conflict", "citations", _listed(ours.values()), _listed(cited))
                continue
            removed += [one for key, one in ours.items() if key not in theirs]
            for token, citation in (pair for key, pair in theirs.items() if key not in ours):
                added.append(citation)
                self._note(row, token, citation)
        self._change(ruling, added, removed, former)

    def report(self) -> None:
        """While a game has no cards or no rules at all, a few rows say all that there is to say."""
        target = self.target
        for kind, plural, has_some in (
            (Kind.CARD, target.game.piece_name_plural, target.cards.cards),
            (Kind.RULE, "rules", target.rules.books),
        ):
            notices = self._problems[kind]
            shown = len(notices) if has_some else _MOST_UNPLACED
            target.notices += notices[:shown]
            if more := notices[shown:]:
                message = (
                    f"the game has no {plural} yet. From here on, {len(more):,} more citations wait for them."
                )
                target.notice(more[0].place, message)
        for address, place in self._dead_links.items() if target.rules.books else ():
            target.notice(
                place, f"the link to “{address[:80]}” leads to no rule yet. It will be tried again."
            )

    def _note(self, row: RulingRow, token: str, citation: Citation) -> None:
        if not citation.is_resolved and kinds_of(citation.link) == (Kind.RULE,):
            self._dead_links.setdefault(citation.link, row.record.place)
        if not citation.is_resolved and token in row.problems:
            self._problems[citation.kind].append(row.problems[token])

    def _change(self, ruling: Ruling, added: list[Citation], removed: list[Citation], former: str) -> None:
        existing = list(ruling.citations.all())
        staying = [one for one in existing if one not in removed]
        # Checking works on the rows that it is given, and the plan must see how they were.
        copies = [copy(one) for one in staying]
        self.citer.restate(ruling, copies, former)
        for citation, checked in zip(staying, copies, strict=True):
            self.plan.put(citation, {name: getattr(checked, name) for name in CHECKED})
        for citation in added:
            self.plan.add(citation, shown=False)
        for citation in removed:
            self.plan.remove(citation, shown=False)
        if added or removed:
            self.plan.touch(ruling)
        before, after = _listed(existing), _listed([*staying, *added])
        if before != after:
            self.plan.show(ruling, "updated", "citations", before, after)


def _listed(citations: Iterable[Citation]) -> str:
    cited = (one for one in citations if one.kind != Kind.MENTION)
    return "; ".join(sorted(one.cited_as + " (not found)" * (not one.is_resolved) for one in cited))


def _is_in_prose(citation: Citation) -> bool:
    return citation.kind == Kind.MENTION and not citation.link


def _identity(citation: Citation) -> object:
    return _target(citation) or citation.cited_as


def _is_former(token: str, citation: Citation) -> bool:
    return token.endswith(f":{former_number(citation.cited_as)}")


def _target(citation: Citation) -> tuple[str, int] | None:
    found = citation.lineage_id or citation.card_id
    return (str(citation.kind), found) if found and citation.kind != Kind.MENTION else None


def _tokens(citation: Citation) -> set[str]:
    """Each token that may have led to it."""
    written = citation.cited_as
    if citation.link:
        return {f"link:{citation.link}"}
    if citation.kind == Kind.CARD:
        return {f"card?{written}", *([f"card:{citation.card.code}"] if citation.card else [])}
    if citation.kind == Kind.MENTION:
        return {f"mention:{written}"}
    books = ("", citation.book.slug if citation.book else "")
    numbers = (written, former_number(written))
    return {f"prose:{written}", *(rule_token(book, number) for book in books for number in numbers)}
