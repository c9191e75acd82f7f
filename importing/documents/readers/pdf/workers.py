"""Shares the pages of a long PDF between this process and helper processes.

The helpers are plain subprocesses, because `multiprocessing` may not start any inside a Celery worker
and would import the caller's main module again. Whatever a helper fails to read is read here.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress

import pypdfium2 as pdfium

from corpus.progress import Progress
from importing.documents.readers.pdf.geometry import Sheet
from importing.documents.readers.pdf.opening import opened
from importing.documents.readers.pdf.placing import drop_figures
from importing.documents.readers.pdf.sheets import read_sheet
from importing.documents.readers.pictures import is_full

STEP = "Reading pages"
MOST_PROCESSES = 4
WORTH_SHARING = 1.0  # seconds of work left; a helper takes about a third of that to start
_SAMPLE_PAGES = 3
_HELPER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, MOST_PROCESSES)


class _Sheets(dict[int, Sheet]):
    """Stops keeping figures once the book has as many as it may."""

    figures = size = 0

    def __setitem__(self, number: int, sheet: Sheet) -> None:
        if sheet.figures and is_full(self.figures, self.size):
            drop_figures(sheet)
        self.figures += len(sheet.figures)
        self.size += sum(len(figure.picture.data) for figure in sheet.figures)
        super().__setitem__(number, sheet)


def read_sheets(pdf: pdfium.PdfDocument, data: bytes, pages: int, progress: Progress) -> list[Sheet]:
    waiting = deque(range(1, pages + 1))
    sheets = _Sheets()
    shared, began = False, time.monotonic()
    with ExitStack() as stack:
        while number := _take(waiting):
            sheets[number] = read_sheet(pdf, number)
            progress(STEP, len(sheets), pages)
            ahead = (time.monotonic() - began) / len(sheets) * len(waiting)
            if not shared and len(sheets) >= _SAMPLE_PAGES and ahead > WORTH_SHARING:
                shared = True
                with suppress(OSError, RuntimeError):
                    for _ in range(cores() - 1):
                        _start_helper(stack, data, waiting, sheets)
    for number in range(1, pages + 1):
        if number not in sheets:
            sheets[number] = read_sheet(pdf, number)
    progress(STEP, pages, pages)
    return [sheets[number] for number in range(1, pages + 1)]


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _start_helper(stack: ExitStack, data: bytes, waiting: deque[int], sheets: dict[int, Sheet]) -> None:
    """The helper is stopped when `stack` closes."""
    process = subprocess.Popen(
        [sys.executable or "python", "-c", _HELPER, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )

    def feed() -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), process.stdin, process.stdout:
            request: bytes | int | None = data
            while request:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                if sheet := pickle.load(process.stdout):
                    sheets[sheet.number] = sheet
                request = _take(waiting)

    thread = threading.Thread(target=feed, name="pdf-helper", daemon=True)
    stack.callback(process.wait)
    stack.callback(process.kill)
    thread.start()
    stack.callback(thread.join)
    stack.callback(process.kill)  # ends the thread's wait for a reply


def serve() -> None:
    """A helper's life: take the file, say that it is ready, then answer each page number with its sheet."""
    gc.set_threshold(50_000)
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    with suppress(EOFError), opened("The file", pickle.load(requests)) as pdf:
        sheet = None
        while True:
            pickle.dump(sheet, replies)
            replies.flush()
            sheet = read_sheet(pdf, pickle.load(requests))
