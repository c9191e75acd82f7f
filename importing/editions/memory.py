"""What an edition's file said, by which its editors' changes are told from the file's."""

from collections import defaultdict

from corpus.errors import InvalidInput
from corpus.models import Edition
from corpus.models.base import new_stamp
from importing.editions.reading import outline_of, read_book, rows_from, stored_files
from importing.merging import UNKNOWN
from importing.plan import Sections, recall
from importing.sections import WORDING, print_of, sections_from, unpacked


def last_said(edition: Edition, ours: Sections) -> Sections:
    """`ours` are its sections now. An edition from an export or the first release has kept no reading."""
    if edition.reading_id:
        said = unpacked(recall(edition.reading)["sections"])
        # Correcting a match, or merging, may have given a section another rule.
        newcomers = {
            values["ref"]: uid for uid, values in ours.items() if uid not in said and values["imported"]
        }
        renamed = {uid: newcomers.get(values["ref"], uid) for uid, values in said.items() if uid not in ours}
        return {
            renamed.get(uid, uid): values | {"parent": renamed.get(values["parent"], values["parent"])}
            for uid, values in said.items()
        }
    printed = {uid: dict(values) for uid, values in ours.items() if values["imported"]}
    is_untouched = len(printed) == len(ours) == edition.report.get("sections")
    if is_untouched and not edition.sections.filter(version__gt=1).exists():
        return printed
    return _read_again(edition, printed) or _surmised(printed)


def settle_wordings(base: Sections, theirs: Sections) -> None:
    """Of a section that an editor has reworded, `last_said` may have known only the file's fingerprint."""
    for uid, values in base.items():
        if print_of(values) != values["imported"]:
            is_same = uid in theirs and theirs[uid]["imported"] == values["imported"]
            values |= {name: theirs[uid][name] for name in WORDING} if is_same else {"text": str(UNKNOWN)}


def _read_again(edition: Edition, printed: Sections) -> Sections | None:
    """Its stored file, if that still reads as it did."""
    try:
        rows = rows_from(outline_of(read_book(stored_files(edition)))) if edition.source_id else []
    except InvalidInput:
        return None
    free = defaultdict(list)
    for uid, values in printed.items():
        free[values["imported"]].append(uid)
    uids = []
    for row in rows:
        same = free[row.imported]
        uid = next((uid for uid in same if printed[uid]["ref"] == row.ref), same[0] if same else new_stamp())
        free[row.imported] = [other for other in same if other != uid]
        uids.append(uid)
    if any(free.values()) or len(rows) != edition.report.get("sections", len(rows)):
        return None
    said = sections_from(rows, uids)
    for uid in said.keys() & printed.keys():  # What the reader then could not give is no editor's removal.
        said[uid] |= {name: printed[uid][name] for name in ("page", "boxes", "doubts")}
        shown = {figure["picture"] for figure in printed[uid]["figures"]}
        said[uid]["figures"] = [figure for figure in said[uid]["figures"] if figure["picture"] in shown]
    return said


def _surmised(printed: Sections) -> Sections:
    """From the sections as they stand. Any of their figures may be an editor's."""
    for values in printed.values():
        values["figures"] = []
        values["parent"] = values["parent"] if values["parent"] in printed else None
    return printed
