"""Cards' pictures are fetched in the background, one at a time, and each address only until it has served."""

import hashlib
import time
from collections import defaultdict
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Min
from django.dispatch import receiver
from django.utils import timezone

from corpus.actions.items import lock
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


@receiver(content_changed)
def _on_change(game: Game, kind: str, action: str, **kwargs: Any) -> None:
    if kind in ("card", "printing") and action != "deleted" and settings.FETCH_PICTURES:
        addressed = Printing.objects.filter(card__game=game, image__istartswith="http")
        if addressed.exists() or game.cards.exclude(picture_address="").exists():
            queue_fetching(game)


def queue_fetching(game: Game, wait: timedelta = timedelta()) -> None:
    due, waiting = timezone.now() + wait, Job.objects.filter(name=FETCH, game=game, status=Job.Status.QUEUED)
    if not waiting.exists():
        Job.objects.filter(pk=enqueue(FETCH, game=game, game_id=game.pk).pk).update(due_at=due)
    waiting.filter(due_at__gt=due).update(due_at=due)


def address_of(card: Card) -> str:
    """The editor's, or else that of its first printing to have one."""
    return card.picture_address or next(filter(is_address, (one.image for one in card.printings.all())), "")


def attempt_for(card: Card) -> PictureAddress | None:
    return card.game.picture_addresses.filter(key=_key(address_of(card))).first()


@handler(FETCH, lane=Job.Lane.SLOW)
def fetch_pictures(game_id: int) -> None:
    game = Game.objects.filter(pk=game_id).first()
    if game is None or not settings.FETCH_PICTURES:
        return
    _share_out(game)
    waiting, end = game.picture_addresses.exclude(due_at=None), time.monotonic() + TURN
    failures: dict[str, int] = defaultdict(int)
    while time.monotonic() < end and (
        address := waiting.filter(due_at__lte=timezone.now()).order_by("pk").first()
    ):
        failures[address.host] = 0 if _fetch(game, address) else failures[address.host] + 1
        if failures[address.host] >= _FAILURES_IN_A_ROW:
            later = timezone.now() + RETRIES[0]
            waiting.filter(host=address.host, due_at__lt=later).update(due_at=later)
        time.sleep(PAUSE)
    with transaction.atomic():
        _share_out(game)
        if due := waiting.aggregate(first=Min("due_at"))["first"]:
            queue_fetching(game, max(due - timezone.now(), timedelta()))


def _fetch(game: Game, address: PictureAddress) -> bool:
    from corpus.fetch import fetch  # Its HTTP library is slow to load.

    try:
        data = fetch(address.url, max_bytes=MAX_UPLOAD_BYTES, timeout=_TIMEOUT).data
        picture = read_upload(address.url[:200], data, CARD_SIDE)
    except InvalidInput as error:
        due = next((timezone.now() + wait for wait in RETRIES[address.attempts :]), None)
        outcome = {"error": str(error), "attempts": address.attempts + 1, "due_at": due}
        game.picture_addresses.filter(pk=address.pk).update(**outcome)
        return False
    with transaction.atomic():
        lock(game)
        keep_pictures(game, [picture])
        game.picture_addresses.filter(pk=address.pk).update(picture=picture.digest, error="", due_at=None)
    return True


@transaction.atomic
def _share_out(game: Game) -> None:
    """Notes the addresses that cards want, drops the rest, and gives each card what its address served."""
    lock(game)
    printed = Printing.objects.filter(card__game=game).exclude(image="").order_by("-pk")
    images = {card: image for card, image in printed.values_list("card", "image") if is_address(image)}
    known = {row.url: row for row in game.picture_addresses.all()}
    wanted, changed = set(), []
    for card in game.cards.filter(picture="", hides_picture=False).only(
        "picture_address", "fetched_picture", "game"
    ):
        url = card.picture_address or images.get(card.pk, "")
        wanted.add(url)
        served = known[url].picture if url in known else ""
        if served != card.fetched_picture and (served or not url):  # The old one stays until the new is here.
            card.fetched_picture = served
            changed.append(card)
    new = sorted(wanted - {"", *known})
    rows = (PictureAddress(game=game, key=_key(url), url=url, host=_host(url)) for url in new)
    PictureAddress.objects.bulk_create(rows, batch_size=500)
    for row in known.values():
        if row.url not in wanted and not row.picture:
            row.delete()
    if changed:
        Card.objects.bulk_update(changed, ["fetched_picture"], 500)
        Game.objects.filter(pk=game.pk).update(stamp=new_stamp())


def _key(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()


def _host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "")[:300]
    except ValueError:
        return ""
