"""The words that close a ruling may say where it is from: “… as normal. - FAQ, v.1.7, March 2020”."""

import re
from typing import NamedTuple

_NAME = (
    r"(?:[A-Z][\w']* ){0,3}(?:FAQ|Q&A)(?:,? (?:v\.? ?|version )?\d+(?:\.\d+)*)?(?:,? [A-Z][a-z]+,? \d{4})?"
)
_CLOSING = re.compile(rf"(?<=\S)\s+(?:[-–—] ?({_NAME})|\(({_NAME})\))[.:]?$")
# A publisher issues its FAQ in numbered versions. One with a name before it may be anybody's.
_OFFICIAL = re.compile(r"Official |FAQ,? (?:v\.? ?|version )\d")


class Credit(NamedTuple):
    rest: str
    source: str = ""
    is_official: bool = False


def closing_credit(answer: str) -> Credit:
    found = _CLOSING.search(answer, max(len(answer) - 120, 0))
    source = (found[1] or found[2]) if found else ""
    if not found or not re.search(r"\d|^Official", source):
        return Credit(answer)
    return Credit(answer[: found.start()], source, bool(_OFFICIAL.match(source)))
