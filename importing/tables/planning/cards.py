"""Planning cards and their printings."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

from django.utils.text import slugify

from corpus.models import Card, Printing
from importing.merging import UNKNOWN, Values
from importing.tables.planning.batch import Batch, Target, last_imported
from importing.tables.planning.card_groups import Face, Faces, card_values, collapse
from importing.tables.planning.card_wordings import release, remember_days, reword
from importing.tables.planning.pairing import Pairing, similar
from importing.tables.planning.reprints import plan_reprints, waiting_reprints
from importing.tables.planning.stats import plan_stats
from importing.tables.records import CardRecord, PrintingRecord
from importing.tables.vocabulary import words

_COLUMNS = {"type_line": "type", "text": "text", "aliases": "aliases"}


@dataclass(frozen=True)
class _Known:
    list: str
    key: str
    face: Face
    distinct: bool = False


def plan_cards(target: Target) -> None:
    faces = Faces(target)
    stored = list(Card.objects.filter(game=target.game).order_by("pk"))
    printings: dict[int, dict[str, Printing]] = defaultdict(dict)
    for printing in Printing.objects.filter(card__game=target.game):
        printings[printing.card_id][printing.code] = printing
    reprints = _reprints(target, stored)
    apart = set(map(id, reprints))
    records = collapse(target, [one for one in target.records.cards if id(one) not in apart], faces)
    plan_stats(target)
    remember_days(target)
    new = [_Known(target.list_of(r.place), r.key, faces.of(card_values(r)), r.distinct) for r in records]
    old = [
        _Known(
            c.imported.get("list", ""),
            c.key,
            faces.of(last_imported(c, "name", "type_line", "text", "stats")),
        )
        for c in stored
    ]
    namesakes = defaultdict(list)
    for known, card in zip(old, stored, strict=True):
        namesakes[known.face.name].append((known, card))

    def reprinted(record: CardRecord, known: _Known) -> Card | None:
        for other, card in namesakes.get(known.face.name, ()):
            if record.key and (record.key == card.code or record.key in printings[card.pk]):
                return card
            if not (record.distinct and other.key) and _alike(known, other):
                return card
        return None

    pairs = _pair(new, old).pairs
    batch = Batch(target, "cards", Card, stored)
    codes = {card.code for card in stored}
    names = Counter(known.face.name for known in new)
    stats, placed, overwrite = _stats_by_file(target), [], target.plan.options.overwrite
    for position, record in enumerate(records):
        values = card_values(record)
        about: Values = {"list": target.list_of(record.place)}
        if position in pairs:
            card = stored[pairs[position]]
            # A stat that the file has no column for is not taken away.
            said = card.imported.get("stats", {})
            values["stats"] = {
                name: said[name] for name in said if name not in stats[record.place.file]
            } | values["stats"]
            values = {n: v for n, v in values.items() if n not in _unsaid(target, record, values)}
            if any(value != card.imported.get(name) for name, value in values.items()) or overwrite:
                reword(target, card, record, values, partial(batch.update, card, record, about=about))
            else:
                batch.update(card, record, values, about)
            target.plan.put(card, {"key": card.key or record.key[:300]})
            release(target, card, record)
        elif original := reprinted(record, new[position]):
            card = original
            batch.update(card, record, {n: v for n, v in values.items() if v and not getattr(card, n)}, {})
        else:
            shared = names[new[position].face.name] > 1
            card = Card(game=target.game, key=record.key, code=_free_code(record, codes, shared))
            if day := record.date or target.plan.options.effective:
                about["dated"] = [day.isoformat()]
            release(target, card, record)
            others = None if record.distinct else namesakes.get(new[position].face.name)
            # Said in the change itself, so that a plan from before its namesake came is no longer the plan.
            called = f"{record.name} (another of that name)" if others else ""
            if not batch.add(card, record, values, about, called=called):
                continue
            if others:
                target.notice(
                    record.place,
                    f"“{record.name}” differs from the {target.game.piece_name} of that name with the id "
                    f"{others[0][1].code}, so it was added as another.",
                )
        placed.append((card, record))
    if reprints := [*reprints, *waiting_reprints(target)]:
        by_code = {code: card for card in stored for code in (*printings[card.pk], card.code, card.key)}
        by_code |= {one.code: card for card, record in placed for one in record.printings}
        by_code |= {record.key: card for card, record in placed}
        by_code.pop("", None)
        for card, record in plan_reprints(target, reprints, by_code):
            batch.seen.append(card)
            placed.append((card, record))
    planned = _plan_printings(target, placed, printings)
    batch.finish(target.game.piece_name_plural)
    target.plan.tally("printings", planned)


def _reprints(target: Target, stored: list[Card]) -> list[CardRecord]:
    """One that is worded in full is a card itself, if its original is nowhere or it was one before."""
    records = target.records.cards
    if not any(record.original for record in records):
        return []
    own = {code for card in stored for code in (card.code, card.key)}
    known = own | {record.key for record in records}
    return [
        record
        for record in records
        if record.original and not (record.name and (record.key in own or record.original not in known))
    ]


def _pair(new: list[_Known], old: list[_Known]) -> Pairing[_Known]:
    pairing = Pairing(new, old)

    def no_two_ids(one: _Known, other: _Known) -> bool:
        return not (one.key and other.key)

    def corrects(one: _Known, other: _Known) -> bool:
        return no_two_ids(one, other) and pairing.same_list(one, other)

    def renames(one: _Known, other: _Known) -> bool:
        """Two sets may both count their cards from 1."""
        close = similar(one.face.name, other.face.name, 75) or similar(one.face.text, other.face.text, 95)
        if one.key.isdigit() and not one.distinct:
            return close and pairing.same_list(one, other)
        return close or (not one.key.isdigit() and (one.distinct or pairing.same_list(one, other)))

    pairing.by(lambda card: card.key and (card.key, card.face.name))
    pairing.by(lambda card: card.face, no_two_ids)
    pairing.note_reissues()
    pairing.by(lambda card: card.key, renames)
    pairing.by(lambda card: (card.face.name, card.face.stats, card.face.type_line), corrects, unique=True)
    pairing.by(lambda card: (card.face.name, card.face.text), corrects, unique=True)
    pairing.by(
        lambda card: card.face.name,
        lambda one, other: (
            corrects(one, other) or (no_two_ids(one, other) and one.face.stats_agree(other.face))
        ),
        unique=True,
    )
    pairing.by(
        lambda card: card.face.text and (card.face.text, card.face.stats),
        lambda one, other: corrects(one, other) and similar(one.face.name, other.face.name, 80),
        unique=True,
    )
    return pairing


def _stats_by_file(target: Target) -> dict[str, set[str]]:
    stats = {
        name: {"_".join(words(one)) for one in listed.columns}
        for name, listed in target.records.lists.items()
    }
    for record in target.records.cards:
        stats[record.place.file] |= {*record.stats, *["tags"] * bool(record.tags)}
    return stats


def _alike(one: _Known, other: _Known) -> bool:
    return one.face.text == other.face.text and one.face.stats_agree(other.face)


def _unsaid(target: Target, record: CardRecord, values: Values) -> set[str]:
    skipped = target.unsaid(record.place, _COLUMNS, values)
    from_table = (record.place.file, record.place.sheet) in target.records.absent
    return skipped | {name for name in ("stats", "extra_text", "faces") if from_table and not values[name]}


def _free_code(record: CardRecord, codes: set[str], shared: bool) -> str:
    """No namesake gets the bare name for its id, which would pick it silently whenever that name is typed."""
    stem = code = record.key[:190] or slugify(record.name, allow_unicode=True)[:190] or "card"
    count = 1
    if shared and not record.key:
        code = f"{stem}-1"
    while code in codes:
        count += 1
        code = f"{stem}-{count}"
    codes.add(code)
    return code


def _plan_printings(
    target: Target, placed: list[tuple[Card, CardRecord]], stored: dict[int, dict[str, Printing]]
) -> list[Printing]:
    plan, planned, seen = target.plan, [], set()
    target.start_saying("printings")
    for card, record in placed:
        for code, listed in _listed(card, record):
            bare = listed in (PrintingRecord(card.code), PrintingRecord())
            if (card.code, code) in seen or (bare and len({*record.printings}) < 2):
                continue
            seen.add((card.code, code))
            values = {
                "set_name": listed.set_name[:200],
                "number": listed.number[:50],
                "rarity": listed.rarity[:50],
                "image": listed.image_url[:1000],
            }
            values = {name: value for name, value in values.items() if value}
            base = target.last_said(record.place, "printings").get(f"{card.uid} {code}")
            target.saying(record.place, "printings")[f"{card.uid} {code}"] = (base or {}) | values
            if printing := stored.get(card.pk, {}).get(code):
                printing.card = card
                now = {name: getattr(printing, name) for name in values}
                unsaid = {name: UNKNOWN if one and printing.version > 1 else one for name, one in now.items()}
                is_changed = bool(plan.merge(printing, values, unsaid | (base or {})))
            elif base is None or plan.options.overwrite:
                printing, is_changed = Printing(card=card, code=code, **values), True
                plan.add(printing, shown=bool(card.pk))
            else:
                plan.tell("printing", f"{card} ({code})", "kept", "existence", "deleted", code)
                continue
            release(target, printing, record)
            planned.append(printing)
            if is_changed:
                plan.touch(card)
    _show_dropped(target, placed, stored)
    return planned


def _show_dropped(
    target: Target, placed: list[tuple[Card, CardRecord]], stored: dict[int, dict[str, Printing]]
) -> None:
    """The printings that a list has lost, of the cards that it still has. They stay, and stay remembered."""
    listed = {(card.uid, code) for card, record in placed for code, _ in _listed(card, record)}
    for card, record in placed:
        last, saying = (said(record.place, "printings") for said in (target.last_said, target.saying))
        for code, printing in stored.get(card.pk, {}).items():
            if (mark := f"{card.uid} {code}") in last and mark not in saying:
                saying[mark] = last[mark]
                if (card.uid, code) not in listed:
                    target.plan.tell("printing", f"{card} ({code})", "gone", before=printing.set_name)


def _listed(card: Card, record: CardRecord) -> list[tuple[str, PrintingRecord]]:
    """Each with the code that it is stored under."""
    return [((one.code or card.code)[:200], one) for one in record.printings or [PrintingRecord(record.key)]]
