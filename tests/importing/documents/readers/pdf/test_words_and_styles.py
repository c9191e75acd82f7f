import re

import pytest
from reportlab import rl_config

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import BOLD, EMBEDDED, HEIGHT, ITALIC, draw_pdf, make_pdf, prose, put, write


def read(draw):
    return read_pdf("rules.pdf", draw_pdf(draw))


def texts(draw):
    return [line.text for line in read(draw).lines]


def test_lines_carry_their_page_size_weight_indent_and_breaks():
    first, second, last = prose("sloop", 3)
    data = make_pdf(
        [["# Moving", first, second, last, "", "    Then stop."], ["Pay the toll."]], title="Harbour"
    )

    document = read_pdf("rules.pdf", data)

    assert (document.title, document.pages, document.wrapped) == ("Harbour", 2, True)
    assert [(n.text, n.page, n.size, n.bold, n.indent, n.starts_block, n.short) for n in document.lines] == [
        ("Moving", 1, 16, True, 0, False, True),
        (first, 1, 10, False, 0, True, False),
        (second, 1, 10, False, 0, False, False),
        (last, 1, 10, False, 0, False, True),
        ("Then stop.", 1, 10, False, 20, True, True),
        ("Pay the toll.", 2, 10, False, 0, False, True),
    ]


def test_the_size_is_the_printed_one_when_the_page_scales_its_type():
    def page(canvas):
        canvas.scale(12, 12)
        canvas.setFont(ITALIC, 1)
        canvas.drawString(6, 50, "An example.")

    [line] = read(page).lines

    assert (line.text, line.size, line.italic) == ("An example.", 12, True)


def test_bold_words_that_open_a_line_are_its_lead():
    [line] = read(lambda c: put(c, " Pay one coin.", put(c, "Port Toll:", 72, 200, font=BOLD), 200)).lines

    assert (line.text, line.lead, line.bold) == ("Port Toll: Pay one coin.", "Port Toll:", False)


@pytest.mark.parametrize("spacing", [-0.4, 1, 3, 6])
def test_letter_spaced_words_stay_whole(spacing):
    assert texts(lambda canvas: canvas.drawString(72, 600, "SETTING UP A GAME", charSpace=spacing)) == [
        "SETTING UP A GAME"
    ]


def test_words_placed_one_by_one_with_no_spaces_stay_apart():
    def page(canvas):
        x = 72
        for word in ("If", "a", "boat", "sinks,", "it", "is", "out."):
            x = put(canvas, word, x, 200) + 2.2

    assert texts(page) == ["If a boat sinks, it is out."]


def test_ligatures_are_spelled_out_and_line_end_hyphens_stay():
    lines = ["The \ufb01rst boat to \ufb02oat 3½’ can-", "not be sunk."]

    assert texts(lambda canvas: write(canvas, lines, font=EMBEDDED)) == [
        "The first boat to float 3½’ can-",
        "not be sunk.",
    ]


def test_a_space_drawn_inside_a_ligature_parts_no_word():
    def page(canvas):
        canvas.skew(0, 12)  # letters that lean may hang over a real space
        put(canvas, "The \ufb01 rst sci-\ufb01 boat is off course.", 72, 200, font=EMBEDDED)
        padded = r"[(\1) 315 ( ) 3 (rst\2)] TJ"  # back half the ligature's width, and on again
        canvas._code[-1] = re.sub(r"\((The \S+) rst(.*?)\) Tj", padded, canvas._code[-1])

    assert texts(page) == ["The first sci-fi boat is off course."]


def test_raised_and_lowered_characters_do_not_change_a_number():
    def page(canvas):
        x = 72
        for text, rise in (("The 1", 0), ("st", 4), (" hold is 10", 0), ("2", 4), (" by 5", 0), ("1", 3)):
            x = put(canvas, text, x, 200 - rise, 6 if rise else 10)
        put(canvas, " feet.", put(canvas, "4", put(canvas, "/", x, 200), 201, 6), 200)

    assert texts(page) == ["The 1st hold is 10² by 5 1/4 feet."]


def test_a_drop_cap_rejoins_its_word():
    story = prose("sloop", 5)

    def page(canvas):
        put(canvas, "T", 72, 226, 46)
        write(canvas, [story[0][1:], *story[1:3]], 103, 200)
        write(canvas, story[3:], 72, 239)

    assert [(line.text, line.size, line.indent) for line in read(page).lines] == [
        (text, 10, 0) for text in story
    ]


def test_bullets_of_every_make_become_one_character_and_game_symbols_stay():
    def page(canvas):
        for top, (mark, font) in enumerate([("◆", "ZapfDingbats"), ("•", "Symbol"), ("o", "Courier")]):
            put(canvas, mark, 72, 200 + 14 * top, font=font)
            put(canvas, "Take a coin.", 90, 200 + 14 * top)
        canvas.circle(75, HEIGHT - 239, 1.6, stroke=0, fill=1)
        put(canvas, "Take a coin.", 90, 242)
        put(canvas, " beats {T} and [2].", put(canvas, "♠", 72, 256, font="Symbol"), 256)

    assert texts(page) == [*["• Take a coin."] * 4, "♠ beats {T} and [2]."]


def test_a_character_that_the_file_does_not_name_is_marked_and_reported(monkeypatch):
    monkeypatch.setattr(rl_config, "pageCompression", 0)
    data = draw_pdf(
        lambda c: put(c, " to sail.", put(c, "∞∞", put(c, "Pay ", 72, 200), 200, font=EMBEDDED), 200)
    )

    document = read_pdf("rules.pdf", re.sub(b"/ToUnicode", b"/NoUnicode", data))

    assert [line.text for line in document.lines] == ["Pay \ufffd\ufffd to sail."]
    assert document.warnings == [
        "The file does not say what some characters on page 1 are. They appear as \ufffd: correct them."
    ]


def in_font(name, draw):
    """The document, with its bold font renamed. The name has 14 characters, so that nothing else moves."""
    return read_pdf("rules.pdf", draw_pdf(draw).replace(BOLD.encode(), name))


def test_a_medium_weight_among_lighter_text_counts_as_bold():
    document = in_font(b"Harbour-Medium", lambda canvas: write(canvas, ["## Moving", *prose("sloop", 2)]))

    assert [line.bold for line in document.lines] == [True, False, False]


def test_a_number_on_a_badge_opens_the_step_beside_it():
    story = prose("sloop", 3)

    def page(canvas):
        write(canvas, story, 100, 200)
        canvas.circle(84, HEIGHT - 204, 11)
        put(canvas, "7", 80, 209, 15, BOLD)

    assert texts(page) == [f"7. {story[0]}", *story[1:]]
