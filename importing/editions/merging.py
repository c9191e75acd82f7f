"""The three-way merge of an outline: each section's fields, whether it is there at all, and its place."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz.distance import LCSseq

from importing.merging import UNKNOWN, Values, merged
from importing.plan import Sections
from importing.sections import WORDING, children_of, nested


@dataclass
class Merged:
    sections: Sections
    # Where the site's stays though the source has changed too: a section's uid, and a field or "".
    conflicts: list[tuple[str, str]] = field(default_factory=list)


def merge_outlines(base: Sections, theirs: Sections, ours: Sections) -> Merged:
    result = Merged({})
    for uid in ours | theirs:
        if (values := _section(uid, base, theirs, ours, result.conflicts)) is not None:
            result.sections[uid] = values
    _find_parents(result.sections, base, theirs, ours)
    _free_refs(result, base, theirs, ours)
    result.sections = nested(result.sections, _ordered(result.sections, base, theirs, ours))
    return result


def moved(before: Sections, after: Sections) -> set[str]:
    """The fewest sections whose moving among their siblings explains the new order."""
    stayed = {uid for uid in before.keys() & after.keys() if before[uid]["parent"] == after[uid]["parent"]}
    siblings, found = children_of(after), set()
    for parent, children in children_of(before).items():
        old, new = ([uid for uid in uids if uid in stayed] for uids in (children, siblings.get(parent, [])))
        if old != new:
            found |= {old[step.src_pos] for step in LCSseq.editops(old, new) if step.tag == "delete"}
    return found


def _section(
    uid: str, base: Sections, theirs: Sections, ours: Sections, conflicts: list[tuple[str, str]]
) -> Values | None:
    was, new, now = base.get(uid), theirs.get(uid), ours.get(uid)
    if new and now:
        values = {}
        for name in now:
            values[name], conflict = merged(name, was[name] if was else UNKNOWN, new[name], now[name])
            conflicts += [(uid, name)] * conflict
        if was is None:  # An editor added what the file had lacked.
            values |= {"page": new["page"], "boxes": new["boxes"]}
        if any(values[name] != now[name] for name in WORDING):  # Nobody has looked at these words yet.
            values |= {"doubts": new["doubts"], "needs_proofreading": new["needs_proofreading"]}
        return values | {"imported": new["imported"]}
    only = new or now or {}
    if was is None:
        return dict(only)
    # One side has dropped it. That is a conflict if the other has worked on it.
    if any(only[name] != was[name] for name in (WORDING if new else (*WORDING, "figures"))):
        conflicts.append((uid, ""))
        return now and now | {"imported": ""}
    return None


def _find_parents(sections: Sections, base: Sections, theirs: Sections, ours: Sections) -> None:
    """A section whose parent has gone moves up. If the two sides' moves make a loop, the site's holds."""
    everywhere = base | theirs | ours

    def surviving(parent: str | None, seen: Iterable[str] = ()) -> str | None:
        if parent is None or parent in sections:
            return parent
        return (
            None
            if parent in seen or parent not in everywhere
            else surviving(everywhere[parent]["parent"], [*seen, parent])
        )

    for values in sections.values():
        values["parent"] = surviving(values["parent"])
    while looped := sections.keys() - nested(sections, children_of(sections)).keys():
        homes = {uid: surviving(ours[uid]["parent"]) for uid in sorted(looped) if uid in ours}
        uid = next((uid for uid in homes if homes[uid] != sections[uid]["parent"]), min(looped))
        sections[uid]["parent"] = (
            homes[uid] if homes.get(uid) not in (None, sections[uid]["parent"]) else None
        )


def _free_refs(result: Merged, base: Sections, theirs: Sections, ours: Sections) -> None:
    """A number goes to the section that an editor gave it to, or else to the one that the source did."""

    def claim(uid: str) -> int:
        is_editors = uid in ours and (uid not in base or ours[uid]["ref"] != base[uid]["ref"])
        return 0 if is_editors else 1 if uid in theirs else 2

    sections, taken = result.sections, set()
    wanted = {values["ref"] for values in sections.values()}
    for uid in sorted(sections, key=claim):
        if (ref := sections[uid]["ref"]) in taken:
            spare = (f"{ref}~{count}" for count in range(2, len(sections) + 3))
            sections[uid]["ref"] = next(one for one in spare if one not in taken and one not in wanted)
            result.conflicts += [(uid, "ref")] * (uid in theirs)
        taken.add(sections[uid]["ref"])


def _ordered(
    sections: Sections, base: Sections, theirs: Sections, ours: Sections
) -> dict[str | None, list[str]]:
    """The source's order, with each section that the site has placed after the one that it follows there."""
    shifted = moved(base, ours)

    def is_placed_by_source(uid: str) -> bool:
        fits = uid in theirs and theirs[uid]["parent"] == sections[uid]["parent"]
        return uid not in ours or (fits and uid not in shifted)

    followers: dict[tuple[str | None, str | None], list[str]] = {}
    anchors: dict[str | None, str | None] = {}
    for uid in filter(sections.__contains__, ours):
        parent = sections[uid]["parent"]
        if is_placed_by_source(uid):
            anchors[parent] = uid
        else:
            followers.setdefault((parent, anchors.get(parent)), []).append(uid)
    children = {parent: list(uids) for (parent, anchor), uids in followers.items() if anchor is None}
    for uid in filter(sections.__contains__, theirs):
        if is_placed_by_source(uid):
            parent = sections[uid]["parent"]
            children.setdefault(parent, []).extend([uid, *followers.get((parent, uid), [])])
    return children
