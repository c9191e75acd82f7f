"""Finds the patches of ink in a picture of a page that is drawn without its text.

A file's list of objects is a poor guide: one figure may be hundreds of them, most are larger than they
look, and many a diagram is part of its page's background picture.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from importing.documents.readers.pdf.geometry import Box

CELL = 3  # pixels
_EDGE = 40  # levels out of 255 between neighbouring pixels. Textures and glows stay below it.
_SOFT_EDGE = 14  # where the file has placed a picture of its own
_GRAIN = 7  # of a photograph or a painting
_FRAME_SIDE = 30  # cells; a straight edge this long may belong to a frame


@dataclass(eq=False)
class Patch:
    top: int
    left: int
    cells: np.ndarray

    @property
    def window(self) -> tuple[slice, slice]:
        rows, columns = self.cells.shape
        return slice(self.top, self.top + rows), slice(self.left, self.left + columns)

    @property
    def hull(self) -> np.ndarray:
        """The cells that have some of the patch on all four sides."""
        reached = np.logical_or.accumulate
        across = reached(self.cells, 1) & reached(self.cells[:, ::-1], 1)[:, ::-1]
        return across & reached(self.cells, 0) & reached(self.cells[::-1], 0)[::-1]


class Grid:
    """A page as cells, each of which has ink or has none."""

    def __init__(self, proof: np.ndarray, paper: Box, pictures: Iterable[Box]) -> None:
        self._paper, self.step = paper, CELL * paper.width / proof.shape[1]
        proof = np.pad(proof, ((0, 1 + -len(proof) % CELL), (0, 1 + -proof.shape[1] % CELL), (0, 0)), "edge")
        down = _strongest(abs(proof[1:, :-1] - proof[:-1, :-1]))
        across = _strongest(abs(proof[:-1, 1:] - proof[:-1, :-1]))
        self.shape = down.shape
        threshold = np.where(self.covered(pictures), _SOFT_EDGE, _EDGE)
        self._level, self._upright = down > threshold, across > threshold
        self._uneven = np.maximum(down, across) > _GRAIN
        self.ink = self._level | self._upright

    def covered(self, boxes: Iterable[Box]) -> np.ndarray:
        cells = np.zeros(self.shape, bool)
        for box in boxes:
            cells[self.window(box)] = True
        return cells

    def window(self, box: Box) -> tuple[slice, slice]:
        def stretch(start: float, end: float) -> slice:
            return slice(max(int(start / self.step), 0), max(int(end / self.step) + 1, 0))

        left, top = self._paper.left, self._paper.top
        return stretch(box.top - top, box.bottom - top), stretch(box.left - left, box.right - left)

    def box(self, patch: Patch) -> Box:
        rows, columns = patch.window
        left, top = self._paper.left, self._paper.top
        edges = columns.start + 1, rows.start + 1, columns.stop - 1, rows.stop - 1  # as before it was spread
        return Box(*(origin + edge * self.step for origin, edge in zip((left, top) * 2, edges, strict=True)))

    def is_on_plain_ground(self, box: Box) -> bool:
        """Whether there is calm paper around it, as there is not around a detail of a painting."""
        ring = self.covered([box.grown(5 * self.step)]) & ~self.covered([box.grown(self.step)]) & ~self.ink
        return bool(self._uneven[ring].sum() < 0.25 * ring.sum())

    def unframed(self, patch: Patch, ink: np.ndarray) -> Iterator[Patch]:
        """What is left of it without its long straight edges."""
        level, upright = self._level & ~self._upright, self._upright & ~self._level
        sides = _long_runs(level) | _long_runs(upright.T).T
        cells = np.zeros(self.shape, bool)
        cells[patch.window] = patch.cells
        return patches(cells & ink & ~spread(sides))


def _strongest(change: np.ndarray) -> np.ndarray:
    pixels = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
    rows = np.maximum.reduce([pixels[at::CELL] for at in range(CELL)])
    return np.maximum.reduce([rows[:, at::CELL] for at in range(CELL)])


def _runs(cells: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The row, start and end of each unbroken stretch."""
    steps = np.diff(np.pad(cells, ((0, 0), (1, 1))).astype(np.int8))
    (rows, starts), (_, ends) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    return zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)


def _long_runs(cells: np.ndarray) -> np.ndarray:
    long = np.zeros(cells.shape, bool)
    for row, start, end in _runs(cells):
        if end - start >= _FRAME_SIDE:
            long[row, start:end] = True
    return long


def spread(cells: np.ndarray) -> np.ndarray:
    padded = np.pad(cells, 1)
    rows = padded[:-2] | padded[1:-1] | padded[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]


def patches(ink: np.ndarray) -> Iterator[Patch]:
    """The groups of cells that touch, or nearly."""
    runs = list(_runs(spread(ink)))
    leaders = list(range(len(runs)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    first = 0  # of the runs in the row above that may still touch one
    for at, (row, start, end) in enumerate(runs):
        while (runs[first][0], runs[first][2]) <= (row - 1, start):
            first += 1
        above = first
        while runs[above][0] == row - 1 and runs[above][1] < end:
            leaders[leader(above)] = leader(at)
            above += 1
    groups: dict[int, list[tuple[int, int, int]]] = {}
    for at, run in enumerate(runs):
        groups.setdefault(leader(at), []).append(run)
    for group in groups.values():
        top, left = group[0][0], min(start for _, start, _ in group)
        cells = np.zeros((group[-1][0] - top + 1, max(end for _, _, end in group) - left), bool)
        for row, start, end in group:
            cells[row - top, start - left : end - left] = True
        yield Patch(top, left, cells)
