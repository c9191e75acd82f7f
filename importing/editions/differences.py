"""Showing in a plan how one outline differs from another."""

from collections import Counter
from collections.abc import Iterator

from corpus.folding import plain
from importing.editions.merging import Merged, merge_outlines, moved
from importing.plan import Plan, Sections
from importing.report import Outcome
from importing.sections import ref_of, wording
from importing.showing import text_of

_SHOWN = ("ref", "title", "text", "examples", "parent", "figures", "deprecated", "see_also", "keywords")


def plan_merge(plan: Plan, base: Sections, theirs: Sections, ours: Sections) -> Sections:
    """Show what a corrected file does to an edition, and return the sections that it is to have."""
    if plan.options.overwrite:
        show_differences(plan, ours, theirs, edited=edited_in(base, ours))
        return theirs
    result = merge_outlines(base, theirs, ours)
    show_differences(plan, ours, result.sections)
    show_conflicts(plan, result, theirs, ours)
    return result.sections


def show_differences(
    plan: Plan,
    old: Sections,
    new: Sections,
    *,
    outcome: Outcome | None = None,
    edited: frozenset[str] = frozenset(),
) -> None:
    """`outcome` stands for all of them. `edited` are the sections in which an editor's work is replaced."""
    shifted = moved(old, new)
    for uid in new | old:
        ref = (new.get(uid) or old[uid])["ref"]
        said = outcome or ("overwritten" if uid in edited else None)
        if uid not in old:
            plan.tell("section", ref, said or "added", after=wording(new[uid]))
        elif uid not in new:
            plan.tell("section", ref, said or "removed", before=wording(old[uid]))
        else:
            for name in _differing(old, new, uid):
                plan.tell(
                    "section", ref, said or "updated", name, _text(old, uid, name), _text(new, uid, name)
                )
            if uid in shifted:
                plan.tell(
                    "section", ref, said or "updated", "parent", _position(old, uid), _position(new, uid)
                )


def show_conflicts(plan: Plan, result: Merged, theirs: Sections, ours: Sections) -> None:
    for uid, name in result.conflicts:
        if not name:
            before, after = (wording(side[uid]) if uid in side else "" for side in (ours, theirs))
            plan.tell("section", (ours.get(uid) or theirs[uid])["ref"], "conflict", "text", before, after)
        elif name in _SHOWN:
            before, after = _text(result.sections, uid, name), _text(theirs, uid, name)
            plan.tell("section", result.sections[uid]["ref"], "conflict", name, before, after)


def edited_in(base: Sections, ours: Sections) -> frozenset[str]:
    changed = {uid for uid in base.keys() & ours.keys() if any(_differing(base, ours, uid))}
    return frozenset(changed | (base.keys() ^ ours.keys()) | moved(base, ours) | moved(ours, base))


def count_changes(old: Sections, new: Sections) -> dict[str, int]:
    """By the kinds of `corpus.comparing`."""
    kinds = ["added" if uid in new else "removed" for uid in new | old if uid not in old or uid not in new]
    for uid in filter(old.__contains__, new):
        parts = ["moved"] * (old[uid]["ref"] != new[uid]["ref"]) + ["edited"] * _is_reworded(old, new, uid)
        kinds += ["_and_".join(parts)] * bool(parts)
    return dict(Counter(kinds))


def reworded(old: Sections, new: Sections) -> set[str]:
    """The sections that have other words or are gone, with all that they are under."""
    found: set[str] = set()
    for start in new | old:
        side = old if start in old else new
        if start not in old or start not in new or _is_reworded(old, new, start):
            uid = start
            while uid and uid not in found:
                found.add(uid)
                uid = side[uid]["parent"]
    return found


def _is_reworded(old: Sections, new: Sections, uid: str) -> bool:
    was, now = wording(old[uid]), wording(new[uid])
    return was != now and plain(was) != plain(now)


def _differing(old: Sections, new: Sections, uid: str) -> Iterator[str]:
    return (name for name in _SHOWN if old[uid][name] != new[uid][name])


def _text(sections: Sections, uid: str, name: str) -> str:
    if name != "parent":
        return text_of(sections[uid][name])
    parent = ref_of(sections, sections[uid]["parent"])
    return f"under {parent}" if parent else "at the top level"


def _position(sections: Sections, uid: str) -> str:
    siblings = [other for other, values in sections.items() if values["parent"] == sections[uid]["parent"]]
    at = siblings.index(uid)
    return f"after {sections[siblings[at - 1]]['ref']}" if at else "first"
