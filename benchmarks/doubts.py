"""How much seeded damage to good PDFs is flagged, and how many of their sound sections are.

    python -m benchmarks.doubts BOOK.pdf:FIRST-LAST...

The pages are those that hold its rules. Each seed takes five of them, and damages the middle one in each way.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from importing.documents.outline.nodes import walk
from tests.importing.documents.damaging import KINDS, outcomes, share_flagged
from tests.importing.documents.outline.importing import outline_of

LEAST_FLAGGED, MOST_DOUBTED = 0.9, 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("books", nargs="+")
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    counts, shares = Counter[tuple[str, str]](), []
    for book in options.books:
        path, _, pages = book.rpartition(":")
        first, last = map(int, pages.split("-"))
        data = Path(path).read_bytes()
        nodes = [node for node, _ in walk(outline_of(data, path).roots)]
        doubted = sum(bool(node.doubts) for node in nodes)
        shares.append(doubted / len(nodes))
        print(f"{path}: {doubted} of {len(nodes):,} sections have doubts ({shares[-1]:.1%})", flush=True)
        counts += outcomes(data, range(first, last + 1), options.seeds)
    for kind in KINDS:
        ends = (f"{counts[kind.__name__, end]} {end}" for end in ("flagged", "missed", "harmless"))
        print(f"{kind.__name__}: {', '.join(ends)}")
    print(f"Flagged: {share_flagged(counts):.1%} of the damage that changed the text")
    sys.exit(share_flagged(counts) < LEAST_FLAGGED or max(shares) > MOST_DOUBTED)


if __name__ == "__main__":
    main()
