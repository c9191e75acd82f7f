"""The processor time of importing a PDF, against another checkout's, and the memory for a book of pictures.

    python -m benchmarks.pdf_import OTHER_CHECKOUT BOOK.pdf PICTURE_BOOK.pdf

Each import is a whole `ingest` command into a new game, without search's models, with its helper processes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

ALLOWED_RATIO, ALLOWED_MB = 1.0, 600


def ingest(checkout: Path, folder: str, book: Path, game: str) -> tuple[float, float]:
    """Its processor seconds, and the peak megabytes of it and its helpers together."""
    settings = {"RULESITE_DATA_DIR": folder, "RULESITE_MODELS": "off", "PYTHONPATH": str(checkout)}
    command = [sys.executable, "manage.py", "ingest", str(book.resolve()), "--game", game]
    before, peak = os.times(), 0
    process = psutil.Popen(command, cwd=checkout, env=os.environ | settings, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"The import failed in {checkout}.")
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("other", "book", "pictures"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    here, other = Path(__file__).parent.parent, options.other.resolve()
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        first = Path(ours, "first.md")  # the first import also makes the database
        first.write_text("# Play\n\nTake turns.\n", encoding="utf-8")
        ingest(here, ours, first, "first")
        ingest(other, theirs, first, "first")
        times = [
            (
                ingest(here, ours, options.book, f"g{run}")[0],
                ingest(other, theirs, options.book, f"g{run}")[0],
            )
            for run in range(options.runs)
        ]
        _, megabytes = ingest(here, ours, options.pictures, "pictures")
    mine, others = (median(column) for column in zip(*times, strict=True))
    print(f"{options.book.name}: {mine:.1f} s against {others:.1f} s, {mine / others:.2f} times as long")
    print(f"{options.pictures.name}: {megabytes:.0f} MB at the peak")
    sys.exit(mine / others > ALLOWED_RATIO or megabytes > ALLOWED_MB)


if __name__ == "__main__":
    main()
