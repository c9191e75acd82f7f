import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab import rl_config
from reportlab.lib.pdfencrypt import StandardEncryption

from corpus.errors import InvalidInput, NotFound
from importing.documents.readers.pdf import read_pdf, reader, render_page, workers
from tests.pdf_making import make_pdf, prose

STORY = prose("sloop", 4)
BOOK = make_pdf([STORY])
PAGES = [prose("boat" + "s" * (number % 5), 30) for number in range(40)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not a PDF"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 9, "is a damaged or incomplete PDF"),
        (BOOK[: len(BOOK) // 2], "is a damaged or incomplete PDF"),
        (make_pdf([STORY], encrypt="secret"), "is encrypted"),
        (make_pdf([[], []]), "has no text"),
    ],
    ids=["empty", "a web page", "damaged", "cut short", "encrypted", "blank"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(data, message):
    with pytest.raises(InvalidInput, match=rf"^rules\.pdf {message}"):
        read_pdf("rules.pdf", data)


def test_a_file_that_only_forbids_copying_opens():
    data = make_pdf([STORY], encrypt=StandardEncryption("", ownerPassword="secret", canCopy=0))

    assert [line.text for line in read_pdf("rules.pdf", data).lines] == STORY


def test_a_page_whose_contents_are_corrupt_is_reported(monkeypatch):
    monkeypatch.setattr(rl_config, "useA85", 0)
    data = make_pdf([STORY, prose("barge", 4)])
    start = data.rindex(b"stream\n", 0, data.rindex(b"endstream")) + 7

    document = read_pdf("rules.pdf", data[:start] + b"!" * 40 + data[start + 40 :])

    assert [line.text for line in document.lines] == STORY
    assert document.holds == [
        "The file is damaged at page 2, so text is missing. Download or export the file again."
    ]


def test_too_many_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    steps = []

    with pytest.raises(InvalidInput, match="has 3 pages, and the limit is 2"):
        read_pdf("rules.pdf", make_pdf([STORY] * 3), lambda *step: steps.append(step))
    assert steps == []


def test_progress_counts_the_pages():
    steps = []

    read_pdf("rules.pdf", make_pdf([STORY] * 2), lambda *step: steps.append(step))

    assert list(dict.fromkeys(steps)) == [("Reading pages", 1, 2), ("Reading pages", 2, 2)]


@pytest.fixture
def helpers(monkeypatch):
    """The helper processes that were started; every book counts as long enough to share."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr(workers, "WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def test_a_long_book_is_shared_with_another_process_even_from_a_thread(helpers):
    data, counts = make_pdf(PAGES), []

    def let_the_helper_finish(step, done, total):
        counts.append(done)
        if helpers:
            helpers[0].wait(60)

    with ThreadPoolExecutor(1) as thread:
        document = thread.submit(read_pdf, "rules.pdf", data, let_the_helper_finish).result()

    assert [line.text for line in document.lines] == [line for page in PAGES for line in page]
    assert [helper.returncode for helper in helpers] == [0]
    assert len(counts) <= 5


@pytest.mark.parametrize("fault", ["cannot start", "dies"])
def test_the_book_is_read_whole_when_a_helper_fails(helpers, monkeypatch, tmp_path, fault):
    if fault == "dies":
        monkeypatch.setattr(workers, "_HELPER", "raise SystemExit(1)")
    else:
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))

    document = read_pdf("rules.pdf", make_pdf(PAGES[:8]))

    assert [line.text for line in document.lines] == [line for page in PAGES[:8] for line in page]
    assert len(helpers) == (fault == "dies")


def test_a_cancelled_import_leaves_no_process_behind(helpers):
    def cancel(step, done, total):
        if helpers:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_pdf("rules.pdf", make_pdf(PAGES), cancel)
    assert [helper.returncode is not None for helper in helpers] == [True]


def test_threads_can_read_and_draw_at_once():
    def work(_):
        return [line.text for line in read_pdf("rules.pdf", BOOK).lines], render_page(BOOK, 1, 200)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(work, range(30))) == [(STORY, render_page(BOOK, 1, 200))] * 30


def test_a_page_is_drawn_at_the_width_asked_for():
    picture = Image.open(io.BytesIO(render_page(BOOK, 1, 306)))

    assert (picture.format, picture.size) == ("PNG", (306, 396))
    with pytest.raises(NotFound, match="There is no page 2: the PDF has pages 1 to 1"):
        render_page(BOOK, 2)
