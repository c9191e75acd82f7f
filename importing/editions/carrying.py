"""An edition's mends: which of them change no words, and carrying them over to the next edition."""

import re
from collections import Counter

from rapidfuzz.distance import Indel

from corpus.models import Edition
from importing.editions.memory import last_said
from importing.editions.merging import merge_outlines
from importing.merging import Values
from importing.plan import Sections
from importing.sections import WORDING, print_of, sections_of, wording

# A new edition says these for itself.
_ITS_OWN = ("page", "boxes", "deprecated", "deprecation_note", "imported")


def carry_mends(base: Sections, theirs: Sections, ours: Sections) -> tuple[Sections, list[str]]:
    """The new edition's sections, and the refs of the mends that no longer fit.

    `base` and `ours` are the earlier edition, as its file gave it and as it stands.
    """
    kept = {uid: dict(values) for uid, values in ours.items()}
    unfit, returning = [], set()
    for mend in _mends(base, ours):
        if _fits(mend, base, theirs, ours):
            continue
        # Unless the new edition has come round to the editor's wording.
        if any(
            uid not in theirs or uid not in ours or print_of(theirs[uid]) != print_of(ours[uid])
            for uid in mend
        ):
            unfit.append((ours.get(mend[0]) or base[mend[0]])["ref"])
        for uid in mend:
            if uid not in ours:
                returning.add(uid)
            elif uid in base:
                kept[uid] |= {name: base[uid][name] for name in WORDING}
            else:
                del kept[uid]
    reprinted = {figure["picture"] for values in theirs.values() for figure in values["figures"]}
    for uid in kept.keys() & base.keys():
        # What the new edition changes or drops is its own affair, so nothing is left to conflict.
        new = theirs.get(uid)
        own = [name for name in base[uid] if not new or name in _ITS_OWN or new[name] != base[uid][name]]
        kept[uid] |= {name: base[uid][name] for name in own}
        if new:
            kept[uid]["figures"] = _figures(base[uid], new, ours[uid], reprinted)
    for uid, values in kept.items():
        if uid not in base:
            values |= {"page": None, "boxes": []}
        while values["parent"] in ours and values["parent"] not in kept:
            values["parent"] = ours[values["parent"]]["parent"]
    # A section that was deleted and has new words is new to this edition.
    remembered = {uid: values for uid, values in base.items() if uid not in returning}
    return merge_outlines(remembered, theirs, kept).sections, unfit


def regrouped_in(edition: Edition) -> set[str]:
    """The sections that editors have split or merged, and that between them still have the file's words."""
    if not edition.reading_id:
        return set()
    ours = sections_of(edition)
    base = last_said(edition, ours)
    found: set[str] = set()
    for mend in _mends(base, ours):
        was, now = (
            [word.rstrip(".):") for uid in mend if uid in side for word in wording(side[uid]).split()]
            for side in (base, ours)
        )
        # A merge puts a number into the text, and a split takes one out and may add a title.
        headings = [(base.get(uid) or ours[uid])["label"] for uid in mend[1:]]
        headings += [ours[uid]["title"] for uid in mend[1:] if uid in ours]
        spare = Counter(word.rstrip(".):") for heading in headings for word in heading.split())
        steps = Indel.editops(was, now)
        changed = Counter(was[one.src_pos] if one.tag == "delete" else now[one.dest_pos] for one in steps)
        if changed <= spare:
            found.update(mend)
    return found


def _figures(was: Values, new: Values, now: Values, reprinted: set[str]) -> list[Values]:
    """Editors' own pictures carry over, and the old file's only if the new one has them too."""
    dropped = {figure["picture"] for figure in was["figures"]} - {one["picture"] for one in new["figures"]}
    return [
        figure
        for figure in now["figures"]
        if figure["picture"] not in dropped and (figure["page"] is None or figure["picture"] in reprinted)
    ]


def _fits(mend: list[str], base: Sections, theirs: Sections, ours: Sections) -> bool:
    """New words are no mend: they correct one edition's copy, and the next is read afresh."""
    printed = [uid for uid in mend if uid in base]
    if not printed or any(
        uid not in theirs or theirs[uid]["imported"] != base[uid]["imported"] for uid in printed
    ):
        return False
    if not (standing := [ours[uid] for uid in mend if uid in ours]):  # It was deleted.
        return True
    new = [theirs[uid] for uid in printed]
    # Merging and splitting move numbers and titles in and out of the text.
    headings = {
        word for one in (*new, *standing) for name in ("ref", "label", "title") for word in _words(one[name])
    }
    was, now = (
        [word for one in side for word in _words(one["text"], *one["examples"]) if word not in headings]
        for side in (new, standing)
    )
    return was == now


def _words(*texts: str) -> list[str]:
    return re.findall(r"\w+", " ".join(texts))


def _mends(base: Sections, ours: Sections) -> list[list[str]]:
    """The sections whose words editors have changed, added or removed, in groups that stand or fall together.

    A merge rewords one section and removes those after it, and a split rewords one and adds those after it.
    """
    reworded = {uid: [uid] for uid in ours if uid in base and print_of(ours[uid]) != base[uid]["imported"]}
    alone = []
    for side, other in ((base, ours), (ours, base)):
        head = None
        for uid in side:
            if uid in other:
                head = uid
            elif head in reworded:
                reworded[head].append(uid)
            else:
                alone.append([uid])
    return [*reworded.values(), *alone]
