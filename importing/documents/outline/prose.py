"""What a line's wording says about it: whether it ends a sentence, or reads like a title."""

import re

from importing.documents.outline.labels import BULLETS
from importing.documents.readers.lines import without_icons

_SENTENCE_END = re.compile(r"[.!?:;。][\"'”’)\]]*$")
_SMALL_WORDS = frozenset(
    re.findall(r"\w+", "a an and as at by for from in into is of on or per the to under vs with")
)
EXAMPLE = re.compile(r"(?:Examples?|EXAMPLES?|For example(?=:))(?: ?#?\d+| of [Pp]lay)?\s*(?:[:.—–]|- )\s*")
NOTE = re.compile(r"(?:NOTE|Note|PENALTY|Penalty|EXCEPTION|Exception|Comment|Q|A)S?(?: ?\(?\d\)?)?:")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))


def ends_midway(text: str) -> bool:
    return text[-1] in ",-" or text.rpartition(" ")[2] in _SMALL_WORDS


def is_bulleted(text: str) -> bool:
    return text[0] in BULLETS and (text[1:2] == " " or text[0] not in "*–—-")


def cells_of(row: str) -> list[str]:
    return [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", row[1:-1])]


def could_be_title(text: str, longest: int = 90) -> bool:
    """Short, and not a sentence or a piece of one."""
    text = without_icons(text)
    opening = text.lstrip("\"'“‘([")[:1]
    return (
        0 < len(text) <= longest
        and (opening.isalnum() or opening > "℀")  # a letter, a digit or a game's symbol
        and not opening.islower()
        and text.rstrip("\"'”’)")[-1:] not in ".,;"
        and not ends_midway(text)
        and any(map(str.isalpha, text))
    )


def is_title_case(text: str) -> bool:
    words = [
        word for word in re.findall(r"[^\W\d_][\w'’-]*", without_icons(text)) if word not in _SMALL_WORDS
    ]
    return bool(words) and sum(word[0].isupper() for word in words) >= 0.75 * len(words)
