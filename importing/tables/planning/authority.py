"""Which of the sources that a list of rulings names is the game's publisher."""

import re
from collections import Counter
from pathlib import PurePath
from urllib.parse import urlsplit

from corpus.folding import name_key
from corpus.models import Printing
from importing.tables.planning.batch import Target
from importing.tables.records import Place, RulingRecord

_CODE = re.compile(r"[a-z][a-z0-9_]{1,19}")
_NAME = re.compile(r"[A-Z][\w'’]*(?: (?:(?:of|the|and|&) )*[A-Z][\w'’]*)*")
_OWNER = re.compile(
    r"(?:©|(?i:\(c\)|copyright|published by|property of|trademarks? of|rules by))"
    rf"[\s\d,©–-]*({_NAME.pattern})"
)
_COMPANY = re.compile(r" (?:inc|llc|ltd|gmbh|co|corp|limited)$")
_NO_PUBLISHER = re.compile(
    r"reddit|discord|forum|bgg|boardgamegeek|wiki|twitter|facebook|youtube|stack|judge|user|player|fan|"
    r"community|blog|chat|mail|editor|admin|other|unknown|none"
)


def recognise_publisher(target: Target) -> None:
    """Mark its rulings official, where neither their rows nor the options say otherwise."""
    for file, own in target.records.by_file().items():
        unsaid = [record for record in own.rulings if record.source_name and not record.says_authority]
        if not unsaid or "official" in target.records.lists[file].choices:
            continue
        sources = Counter(record.source_name for record in unsaid)
        reasons = _in_attribution(target, sources) or _beside_the_keeper(target, unsaid, sources)
        for record in unsaid:
            if record.source_name in reasons:
                record.official = True
                if record.whole:
                    record.whole.official = True
        for source, reason in reasons.items():
            target.notice(Place(file), f"the rulings of “{source}” were taken as official, since {reason}.")


def _in_attribution(target: Target, sources: Counter[str]) -> dict[str, str]:
    """By its name or its initials. An attribution may thank others too, so only the owner counts."""
    attribution = target.game.attribution.strip(" .")
    owners = _OWNER.findall(attribution) or [attribution] * bool(_NAME.fullmatch(attribution))
    names = {_COMPANY.sub("", name_key(owner)) for owner in owners}
    names |= {"".join(word[0] for word in name.split()) for name in names if name.count(" ") > 1}
    return {source: "the game's attribution names it" for source in sources if name_key(source) in names}


def _beside_the_keeper(target: Target, records: list[RulingRecord], sources: Counter[str]) -> dict[str, str]:
    """A card database has two codes: one for the publisher's rulings, and its own name for its few notes."""
    if len(sources) != 2 or not all(map(_CODE.fullmatch, sources)) or records[0].place.unit == "row":
        return {}
    images = Printing.objects.filter(card__game=target.game).exclude(image="").order_by("pk")
    hosts = [urlsplit(address).netloc for address in images.values_list("image", flat=True)[:20]]
    names = set(re.findall(r"[a-z0-9]+", " ".join([PurePath(records[0].place.file).stem, *hosts]).lower()))
    keepers = [source for source in sources if source in names]
    if len(keepers) != 1 or any(map(_NO_PUBLISHER.search, sources)):
        return {}
    [other] = sources.keys() - {*keepers}
    reason = f"the only other source is the list's own keeper, “{keepers[0]}”"
    return {other: reason} if sources[other] >= sources[keepers[0]] else {}
