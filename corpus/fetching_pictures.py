"""Cards' pictures are fetched in the background, one at a time, and each address only until it has served."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Min, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from corpus.actions.items import lock
from corpus.bulk import in_batches
from corpus.errors import InvalidInput
from corpus.jobs import enqueue, handler
from corpus.models import Card, Game, Job, PictureAddress, Printing
from corpus.models.base import new_stamp
from corpus.pictures import CARD_SIDE, MAX_UPLOAD_BYTES, is_address, keep_pictures, read_upload
from corpus.signals import content_changed

FETCH = "cards.fetch_pictures"
PAUSE = 0.25  # seconds between requests
TURN = 20  # seconds, after which imports get their turn in the lane
RETRIES = timedelta(minutes=10), timedelta(hours=6)
_TIMEOUT = 20.0
_FAILURES_IN_A_ROW = 5  # after which a host is left alone for a while
_GONE = (404, 410)
_TOO_MANY_REQUESTS = 429
_BATCH = 500


@receiver(content_changed)
def _on_change(game: Game, kind: str, **kwargs: Any) -> None:
    if kind in ("card", "printing"):
        follow_addresses(game)


def follow_addresses(game: Game) -> None:
    """Call when its cards or printings change. With fetching off, those already fetched are still shared."""
    concerned: list[QuerySet[Any]] = [game.picture_addresses.all(), game.cards.filter(fetched_picture__gt="")]
    if settings.FETCH_PICTURES:
        concerned.append(Printing.objects.filter(card__game=game, image__istartswith="http"))
        concerned.append(game.cards.exclude(picture_address=""))
    if any(rows.exists() for rows in concerned):
        _queue(game)


def address_of(card: Card) -> str:
    """The editor's, or else that of its first printing to have one."""
    images = card.printings.order_by("pk").values_list("image", flat=True)
    return card.picture_address or next(filter(is_address, images), "")


def attempt_at(game: Game, url: str) -> PictureAddress | None:
    return game.picture_addresses.filter(key=_key(url)).first()


def note_as_fetched(game: Game, cards: Sequence[Card]) -> None:
    """These came with their fetched pictures, as in an export, so their addresses need not be asked."""
    listed = _listed_addresses(game) if cards else {}
    served = {card.picture_address or listed.get(card.pk): card.fetched_picture for card in cards}
    rows = (_row(game, url, picture=digest, due_at=None) for url, digest in served.items() if url)
    PictureAddress.objects.bulk_create(rows, _BATCH, ignore_conflicts=True)


def ask_again(game: Game, cards: Iterable[Card]) -> int:
    """Whatever their addresses gave before. Returns how many of the cards show what an address gives."""
    listed = _listed_addresses(game)
    wanting = (card for card in cards if not (card.picture or card.hides_picture))
    urls = list(filter(None, (card.picture_address or listed.get(card.pk) for card in wanting)))
    PictureAddress.objects.bulk_create(
        (_row(game, url) for url in dict.fromkeys(urls)),
        _BATCH,
        update_conflicts=True,
        unique_fields=["game", "key"],
        update_fields=["error", "attempts", "due_at"],
    )
    follow_addresses(game)
    return len(urls)


@handler(FETCH, lane=Job.Lane.SLOW)
def fetch_pictures(game_id: int) -> None:
    game = Game.objects.filter(pk=game_id).first()
    if game is None:
        return
    _share_out(game)
    if not settings.FETCH_PICTURES:
        return
    waiting = game.picture_addresses.exclude(due_at=None)
    has_asked = _take_a_turn(game, waiting)
    with transaction.atomic():
        if has_asked:
            _share_out(game)
        if due := waiting.aggregate(first=Min("due_at"))["first"]:
            _queue(game, due)


def _queue(game: Game, due: datetime | None = None) -> None:
    due, waiting = due or timezone.now(), Job.objects.filter(name=FETCH, game=game, status=Job.Status.QUEUED)
    if not waiting.exists():
        Job.objects.filter(pk=enqueue(FETCH, game=game, game_id=game.pk).pk).update(due_at=due)
    waiting.filter(due_at__gt=due).update(due_at=due)


def _take_a_turn(game: Game, waiting: QuerySet[PictureAddress]) -> bool:
    """Returns whether any address was due."""
    end, failures = time.monotonic() + TURN, Counter[str]()
    while time.monotonic() < end:
        due, later = waiting.filter(due_at__lte=timezone.now()), timezone.now() + RETRIES[0]
        if (address := due.order_by("pk").first()) is None:
            break
        if not due.filter(pk=address.pk).update(due_at=later):  # Another worker has claimed it.
            continue
        strain = _fetch(game, address)
        failures[address.host] = failures[address.host] + strain if strain else 0
        if failures[address.host] >= _FAILURES_IN_A_ROW:
            waiting.filter(host=address.host, due_at__lt=later).update(due_at=later)
        time.sleep(PAUSE)
    return bool(failures)


def _fetch(game: Game, address: PictureAddress) -> int:
    """Returns how many failures it counts for against its host. A missing or broken picture is none."""
    from corpus.fetch import FetchError, fetch  # Its HTTP library is slow to load.

    row = game.picture_addresses.filter(pk=address.pk)
    try:
        data = fetch(address.url, max_bytes=MAX_UPLOAD_BYTES, timeout=_TIMEOUT).data
        picture = read_upload(f"The file at {address.url}", data, CARD_SIDE)
    except InvalidInput as error:
        status = error.answered if isinstance(error, FetchError) else None
        is_final = status is None or status in _GONE
        waits = () if is_final else RETRIES[address.attempts :]
        due = timezone.now() + waits[0] if waits else None
        row.update(error=str(error), attempts=address.attempts + 1, due_at=due)
        return 0 if is_final else _FAILURES_IN_A_ROW if status == _TOO_MANY_REQUESTS else 1
    with transaction.atomic():
        lock(game)
        if row.update(picture=picture.digest, error="", due_at=None):  # Its game may have gone meanwhile.
            keep_pictures(game, [picture])
    return 0


@transaction.atomic
def _share_out(game: Game) -> None:
    """Notes the addresses that cards want, drops the rest, and gives each card what its address served."""
    lock(game)
    listed = _listed_addresses(game)
    known = dict(game.picture_addresses.values_list("url", "picture"))
    cards = game.cards.filter(picture="", hides_picture=False).order_by("pk")
    wanted: dict[str, None] = {}
    changed = []
    for pk, own, fetched in cards.values_list("pk", "picture_address", "fetched_picture"):
        url = own or listed.get(pk, "")
        wanted[url], served = None, known.get(url, "")
        if served != fetched and (served or not url):  # The old one stays until the new is here.
            changed.append(Card(pk=pk, fetched_picture=served))
    new = (_row(game, url) for url in wanted if url and url not in known)
    PictureAddress.objects.bulk_create(new, _BATCH)
    unwanted = [_key(url) for url, served in known.items() if not served and url not in wanted]
    for batch in in_batches(game.picture_addresses.all(), unwanted, "key"):
        batch.delete()
    if changed:
        Card.objects.bulk_update(changed, ["fetched_picture"], _BATCH)
        Game.objects.filter(pk=game.pk).update(stamp=new_stamp())


def _listed_addresses(game: Game) -> dict[int, str]:
    """By card, that of its first printing to have one."""
    printed = Printing.objects.filter(card__game=game).exclude(image="").order_by("-pk")
    return {card: image for card, image in printed.values_list("card", "image") if is_address(image)}


def _row(game: Game, url: str, **outcome: Any) -> PictureAddress:
    return PictureAddress(game=game, key=_key(url), url=url, host=_host(url), **outcome)


def _key(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()


def _host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "")[:300]
    except ValueError:
        return ""
