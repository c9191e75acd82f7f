"""A plan on a page: its changes one by one, word by word, a page at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from corpus.admin.pages import Tone, badge
from corpus.matching.diff import Piece, word_diff
from importing.report import OUTCOMES, Change, Outcome

_PER_PAGE = 50
_TONES: dict[Outcome, Tone] = {
    "conflict": "bad",
    "overwritten": "bad",
    "gone": "warning",
    "kept": "plain",
    "held": "warning",
    "removed": "warning",
    "updated": "info",
    "added": "good",
}
_TWO_SIDED = ("conflict", "kept", "held")


@dataclass(frozen=True)
class Line:
    change: Change
    badge: str
    pieces: list[Piece]  # Empty for a whole item, and where the site's version stays.
    sides: list[list[Piece]]  # the site's and the other, where the site's stays


def shown_plan(request: HttpRequest, changes: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """For studio/parts/plan.html. `changes` are as an import stores them."""
    counts, chosen = Counter(change["outcome"] for change in changes), request.GET.get("outcome")
    listed = [change for change in changes if chosen not in counts or change["outcome"] == chosen]
    page = Paginator(listed, _PER_PAGE).get_page(request.GET.get("page"))
    return {
        "total": len(changes),
        "filters": [(one, OUTCOMES[one], count, one == chosen) for one, count in counts.items()],
        "is_filtered": chosen in counts,
        "page": page,
        "lines": [_line(Change(**change)) for change in page],
    }


def _line(change: Change) -> Line:
    mark = badge(OUTCOMES[change.outcome], _TONES[change.outcome])
    pieces = word_diff(change.before, change.after) if change.field else []
    if change.outcome in _TWO_SIDED and pieces:
        return Line(
            change, mark, [], [[one for one in pieces if one.op != op] for op in ("added", "removed")]
        )
    return Line(change, mark, pieces, [])
