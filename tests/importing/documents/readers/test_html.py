import pytest

from importing.documents.readers import read_document
from tests.importing.documents.outline.importing import outline_of, shape, texts


def lines_of(page):
    return [line.text for line in read_document("rules.html", page.encode()).lines]


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("<ol start=4><li>A<li value=9>B<li>C</ol>", ["4. A", "9. B", "10. C"]),
        (
            "<ol type=I><li>A<ol type=a><li>B<li><p>C<p>D</ol><li>E</ol>",
            ["I. A", "a. B", "b. C", "D", "II. E"],
        ),
        ("<ol reversed><li>A<li>B</ol>", ["2. A", "1. B"]),
        ("<ol style='list-style-type: lower-roman'><li>A<li>B</ol>", ["i. A", "ii. B"]),
        ("<style>ol ol {list-style: upper-alpha}</style><ol><li>A<ol><li>B</ol></ol>", ["1. A", "A. B"]),
        (
            "<style>li:before {content: counters(n, '.')}</style><ol><li>A<li>B<ol><li>C</ol></ol>",
            ["1. A", "2. B", "2.1. C"],
        ),
        ("<ol><li>4.1 Draw</li><li>(b) Pass</li></ol>", ["4.1 Draw", "(b) Pass"]),
        ("<ul><li><span>4.1.</span>the disc<li>a ball</ul>", ["4.1. the disc", "• a ball"]),
    ],
)
def test_lists_are_numbered_as_a_browser_shows_them(page, lines):
    assert lines_of(page) == lines


def test_nested_lists_become_nested_rules_and_text_after_a_list_is_its_parents():
    outline = outline_of(
        "<ol><li>Deal:<ol><li>Five each.</li><li>Face down.</li></ol>Then look.<li>Play.</ol>", "a.html"
    )

    assert shape(outline.roots) == "1 {1.1 1.2} 2"
    assert texts(outline) == {
        "1": "Deal:\n\nThen look.",
        "1.1": "Five each.",
        "1.2": "Face down.",
        "2": "Play.",
    }


def test_the_site_around_the_rules_and_hidden_text_are_left_out_and_listed():
    page = (
        "<body><div>Shop</div><main><p>1.1 Draw <del>two</del>one.<p hidden>Old.<script>x()"
        "</script></main><footer>Legal"
    )

    outline = outline_of(page, "a.html")

    assert texts(outline) == {"1.1": "Draw one."}
    assert [(item.reason, item.text) for item in outline.left_out] == [
        ("navigation", "Shop"),
        ("struck out", "two"),
        ("invisible text", "Old."),
        ("navigation", "Legal"),
    ]


def test_tables_keep_their_columns():
    page = (
        "<table><caption>Cover</caption><tr><th colspan=2>Kind<th>Bonus<tr><td rowspan=2>Wall"
        "<td>low<td>+2<tr><td>high<td>+5</table>"
    )

    assert lines_of(page) == ["Cover", "| Kind |  | Bonus |", "| Wall | low | +2 |", "| Wall | high | +5 |"]


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td>Sloop<td rowspan=2>3<tr><td>Barge", ["| Sloop | 3 |", "| Barge | 3 |"]),
        ("<tr><td rowspan=2 colspan=2>Any<td>3<tr><td>4", ["| Any |  | 3 |", "| Any |  | 4 |"]),
        ("<tr><td>A<td>B<td rowspan=2>3<tr><td>C<tr><td>D", ["| A | B | 3 |", "| C |  | 3 |", "| D |  |  |"]),
    ],
)
def test_a_cell_that_spans_rows_is_repeated_in_its_own_column(rows, lines):
    assert lines_of(f"<table>{rows}</table>") == lines


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><td>New<td>3<tr hidden><td>Old<td>9</table>",
        "<table><tbody hidden><tr><td>Old<td>9</tbody><tr><td>New<td>3</table>",
        "<table><tr><td>New<td>3<tr style='text-decoration: line-through'><td>Old<td>9</table>",
        "<table class=table hidden><tr><td>Old<td>9</table><table class=tab-pane hidden><tr><td>New<td>3",
    ],
)
def test_hidden_and_struck_rows_are_left_out_and_listed(page):
    document = read_document("rules.html", page.encode())

    assert [line.text for line in document.lines] == ["| New | 3 |"]
    assert [item.text for item in document.left_out] == ["Old 9"]


def test_raised_and_lowered_numbers_do_not_run_into_the_one_before():
    assert lines_of("<p>2<sup>1<b>0</b></sup>, 10<sub>2</sub>, 1<sup>st</sup>") == ["2¹⁰, 10₂, 1st"]


def test_tables_that_only_lay_out_the_page_are_read_as_text():
    rules = "<table><tr><td>1.1<td>Draw.<tr><td>1.2<td>Pass.</table>"

    assert texts(outline_of(rules, "a.html")) == {"1.1": "Draw.", "1.2": "Pass."}
    assert lines_of("<table><tr><td><h2>Play</h2><p>Draw.<td>Pass.</table>") == ["Play", "Draw.", "Pass."]


def test_symbols_drawn_as_pictures_are_kept():
    page = '<p>Pay <img alt="gold" src=g.png> and <i class="icon icon-click"></i> for 2 m<sup>2</sup>.</p>'

    assert lines_of(page) == ["Pay [gold] and [click] for 2 m²."]


def test_text_after_the_closing_tag_is_read():
    assert lines_of("<html><body><p>Draw.</p></body></html><p>Pass.</p>") == ["Draw.", "Pass."]


def test_the_pages_own_encoding_is_used():
    page = '<meta charset="iso-8859-2"><p>Żółw idzie.</p>'.encode("iso-8859-2")

    assert [line.text for line in read_document("a.html", page).lines] == ["Żółw idzie."]
