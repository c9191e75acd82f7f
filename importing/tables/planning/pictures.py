"""Planning the pictures that come as files: the one that a card's row names, or one named after the card."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urljoin

from django.conf import settings

from corpus.errors import InvalidInput
from corpus.folding import name_key
from corpus.models import Card, Printing
from corpus.pictures import IMPORTED_FILE, is_address
from importing.gallery import Opened
from importing.merging import merged
from importing.plan import Plan
from importing.report import Tally
from importing.run import ImportRun
from importing.suffixes import is_picture
from importing.tables.records import CardRecord

_MOST_NAMED = 10


class CardPictures:
    """Made before anything is locked, since it opens the pictures. Without records it is for any card."""

    def __init__(self, run: ImportRun, records: Sequence[CardRecord]) -> None:
        self.gallery, self.offered = run.gallery, list(run.gallery.files)
        self.names = {name_key(record.name) for record in records}
        self.listed: dict[tuple[str, str], str] = {}  # the file, by a card's name and what its row says
        self.missing: list[tuple[CardRecord, str]] = []
        for record in records:
            self._look_for(record, run.url)
        if settings.FETCH_PICTURES and _has_new_addresses(run, records):
            run.report.warnings.append(
                "Pictures at an address are fetched in the background, once the cards are saved and while "
                "the server runs. In the admin, a card’s page says how that went."
            )
        if self.gallery.files and (game := run.existing_game()):
            kept = set(game.pictures.values_list("digest", flat=True))
            said = game.cards.values_list(f"imported__{IMPORTED_FILE}", flat=True)
            self.gallery.known = {one[0]: one[1] for one in said if one and one[1] in kept}
        codes = {one.code for record in records for one in record.printings} | {one.key for one in records}
        stems = self.names | set(map(name_key, codes))
        likely = {
            *self.listed.values(),
            *(name for name in self.offered if not records or _stem(name) in stems),
        }
        for count, name in enumerate(sorted(likely)):
            run.progress("Reading pictures", count, len(likely))
            self.gallery.open(name)

    def __bool__(self) -> bool:
        return bool(self.gallery.files or self.missing)

    def _look_for(self, record: CardRecord, url: str) -> None:
        for position, printing in enumerate(record.printings):
            if not (written := printing.image_url) or is_address(written):
                continue
            if file := self.gallery.named(written, record.place.file):
                self.listed[name_key(record.name), written[:1000]] = file
            elif is_picture(written) and (address := _joined(url, written)):
                record.printings[position] = replace(printing, image_url=address)
            else:
                self.missing.append((record, written))

    def plan(self, plan: Plan) -> None:
        cards = [one for one in plan.game.cards.order_by("pk") if not self.names or _key(one) in self.names]
        printings = defaultdict(list)
        for printing in Printing.objects.filter(card__game=plan.game):
            printings[printing.card_id].append(printing)
        files = dict(self._files_of(cards, printings))
        for card in cards:
            if card.pk not in files:
                continue
            opened = self.gallery.open(files[card.pk])
            if isinstance(opened, InvalidInput):
                plan.notes.append(f"{card} did not get its picture: {opened}")
            else:
                _merge(plan, card, files[card.pk], opened)
        shown = {_key(card) for card in cards if card.shown_picture}
        if missing := [
            f"{one.name} ({path[:80]})" for one, path in self.missing if name_key(one.name) not in shown
        ]:
            plan.notes.append(f"Pictures named in the list and not found {_some(missing)}")
        used = {*files.values(), *self.listed.values()}
        if unused := [name for name in self.offered if name not in used]:
            if not (files or self.names):
                raise InvalidInput(
                    f"No picture is named after one {plan.game.piece_name}, so nothing was imported. "
                    f"Name each file by the {plan.game.piece_name}’s id or name, as in “01001.png”.",
                    code="no_such_card",
                )
            plan.notes.append(f"Pictures that are not named after one {plan.game.piece_name} {_some(unused)}")

    def _files_of(self, cards: list[Card], printings: dict[int, list[Printing]]) -> Iterator[tuple[int, str]]:
        """A file that fits several cards is for none of them, unless their rows name it."""
        named: dict[int, str] = {}
        for card in cards:
            listed = (self.listed.get((_key(card), one.image)) for one in printings[card.pk])
            if file := next(filter(None, listed), None):
                named[card.pk] = file
        yield from named.items()
        by_stem, free = defaultdict(list), set(self.offered) - set(self.listed.values())
        for name in sorted(free):
            by_stem[_stem(name)].append(name)
        for names in by_stem.values():
            if len({PurePosixPath(name).parent for name in names}) > 1:  # as in front/ and back/
                names.clear()
        # From the surest sign to the least.
        signs: list[dict[str, dict[int, None]]] = [defaultdict(dict) for _ in range(4)]
        for card in cards if free else ():
            own = printings[card.pk]
            paths = (one.image.partition("?")[0] for one in own if one.image)
            found = (
                filter(None, map(self.gallery.named, paths)),
                by_stem.get(name_key(card.code), ()),
                (name for one in own for name in by_stem.get(name_key(one.code), ())),
                by_stem.get(card.name_key, ()),
            )
            for sign, fitting in zip(signs, found, strict=True):
                for name in fitting:
                    sign[name][card.pk] = None
        for sign in signs:
            for name, (pk, *others) in sign.items():
                if name in free and not others:
                    free.remove(name)
                    if pk not in named:
                        named[pk] = name
                        yield pk, name


def _merge(plan: Plan, card: Card, name: str, opened: Opened) -> None:
    """An editor's picture or address stays, as any edit does."""
    ours, base = card.picture or card.picture_address, card.imported.get(IMPORTED_FILE, ["", ""])[1]
    result, conflict = merged("", base, opened.digest, ours)
    tally = plan.counts.setdefault("pictures", Tally())
    plan.pictures += filter(None, [opened.picture])  # Even if it loses, since an editor may go back to it.
    if opened.digest != ours and (result != ours or plan.options.overwrite):
        plan.put(card, {"picture": opened.digest, "picture_address": ""}, shown=False)
        plan.tell(
            "picture",
            str(card),
            "overwritten" if result == ours else "updated" if ours else "added",
            after=name,
        )
        tally.updated += bool(ours)
        tally.added += not ours
    else:
        tally.unchanged += 1
        plan.restated.append(card)
        if conflict:
            plan.tell("picture", str(card), "conflict", before="an editor’s choice", after=name)
    plan.put(card, {"imported": card.imported | {IMPORTED_FILE: [opened.sha256, opened.digest]}})


def _has_new_addresses(run: ImportRun, records: Sequence[CardRecord]) -> bool:
    """Only one address of each card is fetched."""
    given: dict[str, set[str]] = defaultdict(set)
    for record in records:
        given[record.name] |= {one.image_url for one in record.printings if is_address(one.image_url)}
    game = run.existing_game()
    known = set(game.picture_addresses.values_list("url", flat=True)) if game else set()
    return any(addresses and addresses.isdisjoint(known) for addresses in given.values())


def _key(card: Card) -> str:
    """Its name in the list, which an editor may have changed on the site."""
    return name_key(card.imported.get("name", card.name))


def _stem(name: str) -> str:
    return name_key(PurePosixPath(name).stem.replace("_", " "))


def _joined(url: str, written: str) -> str:
    """A list at an address has its pictures beside that."""
    try:
        return address if url and is_address(address := urljoin(url, written)) else ""
    except ValueError:
        return ""


def _some(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    return f"({len(names):,}): {', '.join(names[:_MOST_NAMED])}{', …' * (len(names) > _MOST_NAMED)}"
