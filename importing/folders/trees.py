"""Checking a tree that a file gives as each item's parent."""

from collections.abc import Callable, Mapping

from importing.folders.problems import Problems

MAX_LEVELS = 40


def check_parents(parents: Mapping[str, str], place_of: Callable[[str], str], problems: Problems) -> None:
    """Report each cycle once, and nesting too deep to show."""
    depths: dict[str, int] = {}
    for start in parents:
        path: dict[str, None] = {}
        key = start
        while key in parents and key not in depths and key not in path:
            path[key] = None
            key = parents[key]
        if key in path:
            cycle = [*list(path)[list(path).index(key) :], key]
            problems.error(place_of(key), f"its parents form a cycle: {' → '.join(cycle[:20])}.")
        for depth, step in enumerate(reversed(path), depths.get(key, 0) + 1):
            depths[step] = depth
            if depth == MAX_LEVELS + 1:
                problems.error(place_of(step), f"it is nested more than {MAX_LEVELS} levels deep.")
