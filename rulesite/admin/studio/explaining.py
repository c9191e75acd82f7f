"""The importer's messages name the flags of `ingest`. Here they are put in the admin's words."""

import re

# A sentence that only says which flag to give is dropped: the page offers the choice itself.
_REWORDINGS = [
    (r" To add it as a book of its own, give --book .*", ""),
    (r" To correct that edition in place, give --edition .*", ""),
    (r" Give --edition a new label\.", ""),
    (
        r" Give it a header row such as .* --map FIELD=COLUMN\.",
        " Say what it holds, then choose its columns.",
    ),
    (r" Name it with --map \w+=COLUMN\.", " Choose its column."),
    (r" Say which with --date-order .*", " Say whether the day or the month comes first."),
    (r"If not, use --date-order mdy\.", "If that is wrong, choose month first."),
    (r"Name it with --format NAME, or in", "Name the format below, or in"),
    (r"name one with --book or a book column", "choose the book, or add a book column"),
    (r" See --map\.", ""),
    (r", which --map names", ""),
    (r"Use --overwrite to drop them, .*", "You can drop them, or import the file as a new edition."),
    (r"Use --overwrite to take the file's\.", "To take the file's, choose “The file wins”."),
    (r"--overwrite takes the (\w+)'s\.", r"“The file wins” takes the \1's."),
    (
        r"Check it with --dry-run, then import it without --draft\.",
        "An editor can import them, with “Keep as drafts” off.",
    ),
    (r"give --kind rules\.", "undo this import, then run it again as a rulebook."),
    (r"shorter --edition", "shorter one"),
]
_FLAG = re.compile(r"(?<![\w-])--(book|edition|kind|map|format|date-order|overwrite|game|draft|sha256)\b")


def in_admin_words(message: str) -> str:
    if "--" not in message:
        return message
    for pattern, words in _REWORDINGS:
        message = re.sub(pattern, words, message)
    return _FLAG.sub(lambda flag: f"“{flag[1].replace('-', ' ')}”", message)


def flags_in(message: str) -> set[str]:
    return set(_FLAG.findall(message))
