"""Which stored ruling each row is a later version of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from corpus.folding import fold, name_key
from importing.tables.planning.batch import Target, last_imported
from importing.tables.planning.pairing import Pairing, similar
from importing.tables.planning.ruling_rows import RulingRow
from importing.tables.planning.whole_entries import is_whole
from rulings.models import Citation, Ruling
from rulings.spreadsheets import exported_uid

_OPENING = 40  # characters
_A_PLACE = re.compile(r"\d{1,3}|\D{1,10}\d\d?")


@dataclass(frozen=True)
class Known:
    list: str
    key: str
    exported_as: str
    number: str
    question: str
    answer: str
    wording: tuple[str, str]  # as it stands, if an editor has changed it
    topic: str
    cards: frozenset[int | str]
    voice: tuple[str, str]  # its authority and its source
    is_entry: bool  # It may hold several rulings, or is one that was cut from such.


def pair_rulings(target: Target, rows: Sequence[RulingRow], stored: Sequence[Ruling]) -> Pairing[Known]:
    """`stored` have their citations prefetched."""
    pairing = Pairing([_of_row(target, row) for row in rows], [_of_ruling(ruling) for ruling in stored])
    same_list = pairing.same_list

    def repeats(new: Known, old: Known) -> bool:
        if new.number and old.number and new.number != old.number:
            return same_list(new, old) and new.cards == old.cards  # renumbered
        return (
            bool(new.cards or old.cards)
            or new.topic == old.topic
            or not (new.topic and old.topic)
            or same_list(new, old)
        )

    def unnumbered(new: Known, old: Known) -> bool:
        ids = new.key and old.key and new.key != old.key and not new.key.isdigit()
        return not ids and not (new.number and old.number and not new.number.isdigit())

    def reanswers(new: Known, old: Known) -> bool:
        """Another source's answer to the same question is another ruling."""
        same_voice = new.voice == old.voice and (new.topic == old.topic or bool(new.cards))
        return unnumbered(new, old) and (same_list(new, old) or same_voice)

    def rewords(new: Known, old: Known) -> bool:
        return unnumbered(new, old) and same_list(new, old) and _resemble(new, old, 85)

    def is_cut_from(new: Known, old: Known) -> bool:
        same_cards = new.cards == old.cards or not new.cards.isdisjoint(old.cards)
        opening = name_key(new.question or new.answer)[:_OPENING]  # The entry may have kept some markup.
        return same_cards and opening in name_key(f"{old.question} {old.answer}")

    pairing.by(lambda r: r.exported_as)
    pairing.by(lambda r: (r.question, r.answer, r.number, r.cards, r.topic))
    pairing.by(lambda r: r.number and (r.number, r.question, r.answer))
    pairing.by(lambda r: r.number and r.question and (r.number, r.question, r.cards))
    pairing.by(lambda r: (r.question, r.answer), repeats)
    pairing.by(lambda r: r.wording, repeats)
    pairing.note_reissues(lambda new, old: new.cards == old.cards)
    for identity in ("number", "key"):
        _by_identity(pairing, identity)
    pairing.by(lambda r: r.question and (r.question, r.cards, r.topic), reanswers, unique=True)
    pairing.by(lambda r: r.question and (r.question, r.cards), reanswers, unique=True)
    pairing.note_reissues(lambda new, old: new.cards == old.cards)
    pairing.by(
        lambda r: r.question,
        lambda a, b: unnumbered(a, b) and same_list(a, b) and _resemble(a, b, 60),
        unique=True,
    )
    pairing.by(
        lambda r: (r.answer, r.cards),
        lambda new, old: (
            rewords(new, old) or (len(new.answer) > 60 and unnumbered(new, old) and same_list(new, old))
        ),
    )
    pairing.by(lambda r: (r.cards, r.topic), rewords)
    # An entry that was imported whole lives on as the first of its rulings.
    pairing.by(lambda r: r.is_entry and r.cards, is_cut_from)
    pairing.by(lambda r: r.is_entry and r.list, is_cut_from)
    return pairing


def _by_identity(pairing: Pairing[Known], field: str) -> None:
    """A number or an id identifies a ruling, except between two lists that each count from 1."""
    taken = set(pairing.pairs.values())
    holders = defaultdict(list)
    for position, old in enumerate(pairing.stored):
        holders[getattr(old, field)].append((position, old))
    clashes: dict[tuple[str, str], list[tuple[str, bool]]] = defaultdict(list)
    for n, new in enumerate(pairing.incoming):
        for position, old in holders[getattr(new, field)][:50] if getattr(new, field) else ():
            if position not in taken or pairing.pairs.get(n) == position:
                clashes[new.list, old.list].append((getattr(new, field), _related(new, old)))
    unrelated = {
        lists
        for lists, found in clashes.items()
        if any(re.fullmatch(r"\D*0*1", number) for number, _ in found)
        and sum(related for _, related in found) * 2 < len(found)
        and (lists[0] != lists[1] or len(found) > 2)
    }

    def identifies(new: Known, old: Known) -> bool:
        """A bare number, or a low one such as Q3, may be no more than the row's place in its own list."""
        is_a_place = _A_PLACE.fullmatch(getattr(new, field))
        return (new.list, old.list) not in unrelated and (pairing.same_list(new, old) or not is_a_place)

    pairing.by(lambda r: getattr(r, field), lambda new, old: identifies(new, old) and _related(new, old))
    pairing.by(lambda r: getattr(r, field), identifies, unique=True)


def _related(new: Known, old: Known) -> bool:
    same_cards = bool(new.cards) and new.cards == old.cards
    return (
        same_cards
        or similar(new.question, old.question, 70)
        or (len(new.answer) > 30 and similar(new.answer, old.answer, 70))
    )


def _resemble(new: Known, old: Known, least: int) -> bool:
    questions = new.question == old.question or similar(new.question, old.question, least)
    return questions and similar(new.answer, old.answer, least - 10)


def _of_row(target: Target, row: RulingRow) -> Known:
    record = row.record
    exported = exported_uid(record.key)
    wording = fold(record.question), fold(record.answer)
    return Known(
        target.list_of(record.place),
        "" if exported else record.key,
        exported,
        _number(record.number),
        *wording,
        wording,
        fold(record.topic),
        frozenset(found.card.pk if found.card else name_key(found.cited_as) for found in row.cards.values()),
        ("official" if record.official else "community", record.source_name),
        record.whole is not None,
    )


def _of_ruling(ruling: Ruling) -> Known:
    was = last_imported(ruling, "number", "question", "answer", "topic", "authority", "source_name")
    cited = [one for one in ruling.citations.all() if one.kind == Citation.Kind.CARD and not one.link]
    return Known(
        ruling.imported.get("list", ""),
        ruling.key,
        ruling.uid,
        _number(was["number"]),
        fold(was["question"]),
        fold(was["answer"]),
        (fold(ruling.question), fold(ruling.answer)),
        fold(was["topic"]),
        frozenset(citation.card_id or name_key(citation.cited_as) for citation in cited),
        (was["authority"], was["source_name"]),
        is_whole(ruling),
    )


def _number(written: str) -> str:
    """ "Q119", "q 119" and "Q119." are one number."""
    return re.sub(r"(?<=[^\W\d])[ .#-]+(?=\d)|[.:]$|^#", "", fold(written))
