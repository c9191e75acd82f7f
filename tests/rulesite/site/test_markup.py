import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from rulesite.site.text.markup import Markup, Span
from rulesite.site.text.notation import read_markdown

OUT = 'rel="nofollow ugc noreferrer"'


def note(text, marks=()):
    markup = Markup(text)
    read_markdown(markup)
    markup.tint(marks)
    return markup.blocks()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("One.\nTwo.\r\n\r\nThree.", "<p>One.<br>Two.</p><p>Three.</p>"),
        ("Example: A ship.", '<p class="example"><b>Example:</b> A ship.</p>'),
        ("Either:\n- one\n\n• two", "<p>Either:</p><ul><li>one</li><li>two</li></ul>"),
        ("**Yes**, *if* it `can`.", "<p><strong>Yes</strong>, <em>if</em> it <code>can</code>.</p>"),
        ("[FAQ](https://a.example/?x=1&y)", f'<p><a href="https://a.example/?x=1&amp;y" {OUT}>FAQ</a></p>'),
        (
            "(https://a.example/a_b_).",
            f'<p>(<a href="https://a.example/a_b_" {OUT}>https://a.example/a_b_</a>).</p>',
        ),
    ],
)
def test_light_markdown(text, html):
    assert note(text) == html


@pytest.mark.parametrize(
    "text",
    [
        "A */* and a 1+*/1+* creature",
        "2*3*4",
        "-1 or snake_case_name",
        "[a](javascript:b) {T} [click]",
        "#1 wins",
    ],
)
def test_game_notation_is_not_taken_for_markdown(text):
    assert note(text) == f"<p>{text}</p>"


def test_rows_become_a_table():
    table = etree.fromstring(note("| Roll | Result |\n| --- | --- |\n| 1 | <Miss> |"))

    assert [[(cell.tag, cell.text.strip()) for cell in row] for row in table.iter("tr")] == [
        [("th", "Roll"), ("th", "Result")],
        [("td", "1"), ("td", "<Miss>")],
    ]


def test_highlight_runs_across_a_link():
    markup = Markup("Now see 4.1 here.")
    markup.claim(Span(8, 11, "<a>", "</a>"))
    markup.tint([(4, 16)])

    assert markup.inline() == "Now <mark>see </mark><a><mark>4.1</mark></a><mark> here</mark>."


PIECES = [
    "**",
    "*",
    "_",
    "`",
    "| ",
    " |",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "[",
    "](",
    "https://a.b",
    ")",
    "<",
    "&",
    '"',
]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, "word", " "]), max_size=25), st.integers(0, 20), st.integers(0, 60))
@example(["**", "word", "`", "word", "**", " ", "word", "`"], 0, 5)
def test_any_text_gives_well_formed_html_and_keeps_its_words(pieces, start, end):
    text = "".join(pieces)

    root = etree.fromstring(f"<div>{note(text, [(start, end)]).replace('<br>', '<br/>')}</div>")

    kept = "".join(root.itertext()) + " ".join(root.xpath("//@href"))
    assert kept.count("word") >= text.count("word")
