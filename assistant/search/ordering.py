"""The rules that hold among hits whatever their scores."""

from collections.abc import Sequence

from assistant.search.matches import Match
from corpus.tree import Rule
from rulings.models import Ruling

COMPARABLE = 3.0  # points; an official ruling this close behind a community one goes before it


def distinct(matches: Sequence[Match]) -> list[Match]:
    """Without any that only shows again what an earlier one does, as a glossary's entry and its term do."""
    kept: list[Match] = []
    seen: set[object] = set()
    for match in matches:
        marks: set[object] = {match.key}
        if isinstance(match.item, Rule):
            marks = {(piece.rule.id, piece.text) for piece in match.passage.pieces}
        twin = ({"term": "section", "section": "term"}.get(match.kind), match.passage.body)
        if not marks <= seen and twin not in seen:
            kept.append(match)
            seen |= marks | {(match.kind, match.passage.body)}
    return kept


def official_first(matches: list[Match]) -> list[Match]:
    ordered: list[Match] = []
    for match in matches:
        place = len(ordered)
        if match.authority == Ruling.Authority.OFFICIAL:
            rivals = [
                other.authority == Ruling.Authority.COMMUNITY and other.score - match.score <= COMPARABLE
                for other in ordered
            ]
            place = rivals.index(True) if any(rivals) else place
        ordered.insert(place, match)
    return ordered


def rule_first(matches: list[Match]) -> list[Match]:
    """For a question on how a card plays: its name makes the card score best, but its text is the premise."""
    answers = [match for match in matches if match.kind in ("section", "ruling")][:1]
    return [*answers, *(match for match in matches if match not in answers)]


def with_room_for(wanted: list[Match], ranked: list[Match], k: int) -> list[Match]:
    """The top `k`, with up to a third of them given over to a named card and its errata."""
    keys = {match.key for match in wanted}
    shown = {match.key for match in ranked[:k]}
    extra = [match for match in wanted if match.key not in shown][: max(k // 3, k - len(ranked))]
    kept = ranked[:k]
    for match in reversed(kept):
        if len(kept) + len(extra) > k and match.key not in keys and not match.exact:
            kept.remove(match)
    for match in extra:
        match.score = kept[-1].score if kept else 0.0
    return [*kept, *extra][:k]


def with_falling_scores(matches: list[Match]) -> list[Match]:
    """Whatever was put ahead of a higher score takes that score, so that sorting by score changes nothing."""
    for match, following in zip(matches[-2::-1], matches[::-1], strict=False):
        match.score = max(match.score, following.score + 0.001)
    return matches
