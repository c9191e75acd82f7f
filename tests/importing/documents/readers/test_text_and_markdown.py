import pytest

from corpus.errors import InvalidInput
from importing.documents.outline import build_outline
from importing.documents.readers import read_chapters, read_document
from tests.importing.documents.outline.importing import outline_of, sections, shape, texts
from tests.pdf_making import make_pdf

PASS = "Pass the dice to the player on your left. The game ends when the last card has been drawn."
BOOK = f"1. Café\n\n1.1 Move 3½’ — no more.\n\n1.2 {PASS}\n"
RULES = {"1": "", "1.1": "Move 3½’ — no more.", "1.2": PASS}


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_line_endings_and_encodings_make_no_difference(ending, encoding):
    assert texts(outline_of(BOOK.replace("\n", ending).encode(encoding))) == RULES


def test_invisible_characters_are_dropped():
    assert texts(outline_of("1.1\u00a0Return \u200b“null”.\n1.2\tPass.")) == {
        "1.1": "Return “null”.",
        "1.2": "Pass.",
    }


def test_form_feeds_are_pages_whose_numbers_are_left_out():
    outline = outline_of(
        "1.1 Draw a card from the top of the deck, and\n\n1\n\fthen pass.\n\n1.2 Win.\n\n2\n"
    )

    assert texts(outline) == {"1.1": "Draw a card from the top of the deck, and then pass.", "1.2": "Win."}
    assert [node.page for node in outline.roots] == [1, 2]
    assert [(item.reason, item.text) for item in outline.left_out] == [
        ("running head", "1"),
        ("running head", "2"),
    ]


@pytest.mark.parametrize("table", ["Roll   Points\n1      none\n6      5", "Roll\tPoints\n1\tnone\n6\t5"])
def test_columns_are_a_table_but_numbers_beside_rules_are_not(table):
    outline = outline_of(f"1.1\tDeal.\n1.2\tRoll.\n1.3\tScore it.\n{table}\n")

    assert texts(outline)["1.3"] == "Score it.\n\n| Roll | Points |\n| 1 | none |\n| 6 | 5 |"


def test_underlined_lines_are_headings():
    assert (
        shape(outline_of("Setup\n=====\nDeal.\n\nPlay\n====\nGo.\n\nTies\n----\nShare.").roots)
        == "setup play {ties}"
    )


def test_markdown_keeps_game_symbols_and_loses_its_markup():
    book = (
        "---\ntitle: Mechs\n---\n1.1 A *unit* with <Blocker>, "
        "<Repair: 1> or {T} [rests](x.md) & <b>heals</b>."
    )

    outline = outline_of(book, "rules.md")

    assert texts(outline) == {"1.1": "A unit with <Blocker>, <Repair: 1> or {T} rests & heals."}
    assert outline.title == "Mechs"


@pytest.mark.parametrize("word", ["<title>", "<object>", "<SELECT>", "<LINK>", "<A>"])
def test_markdown_keeps_a_keyword_that_is_also_the_name_of_an_element(word):
    outline = outline_of(f"1.1 Name {word} first.\n\n1.2 Then <B>pass</B>.<br>Rest.", "rules.md")

    assert texts(outline) == {"1.1": f"Name {word} first.", "1.2": "Then pass.\n\nRest."}


def test_markdown_counts_on_where_every_item_is_typed_as_one():
    assert (
        shape(outline_of("1. Deal.\n1. Play.\n   1. Lead.\n   1. Follow.\n1. Score.", "a.md").roots)
        == "1 2 {2.1 2.2} 3"
    )


def test_markdown_drops_nothing_that_looks_like_its_own_syntax():
    book = "1.1 See [the site][1].\n\n[Rush]: Attack.\n\n|a|b|\n|-|-|\n|c|d|e|\n\n[1]: https://example.org"

    assert texts(outline_of(book, "a.md")) == {
        "1.1": "See the site.\n\n[Rush]: Attack.\n\n| a | b |\n| c | d e |"
    }


def test_indented_rules_are_not_code():
    assert texts(outline_of("1.1 Deal.\n\n    1.1.1 Use **one** hand.", "a.md"))["1.1.1"] == "Use one hand."


@pytest.mark.parametrize(
    "content",
    [make_pdf([["1.1 Draw."]]), b"<!DOCTYPE html><p>1.1 Draw.</p>", b"# Rules\n\n1.1 *Draw*."],
    ids=["pdf", "html", "md"],
)
@pytest.mark.parametrize("name", ["download", "rules.txt"])
def test_the_content_decides_the_format(name, content):
    assert texts(outline_of(content, name)) == {"1.1": "Draw."}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "a.txt is empty"),
        ("a.txt", b" \n ", "a.txt is empty"),
        ("a.txt", bytes(range(256)), "a.txt is not text"),
        ("a.pdf", b"<html>Not found</html>", "a.pdf is damaged, or is not a PDF file"),
        ("a.docx", b"PK\x03\x04 cut off", "a.docx is damaged or incomplete"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "a.doc is an old or password-protected Office file"),
        ("a.html", b"<html><script>show()</script></html>", "a.html holds no text"),
        ("a.html", b"<div>" * 5000 + b"Deep.", "a.html nests its content more than 200 levels deep"),
        ("a.md", b">" * 5000 + b" Deep.", "a.md nests its content more than 200 levels deep"),
        ("a.txt", b"a\n" * 1_000_001, "a.txt has 1,000,001 lines, and the limit is 1,000,000"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_bad_files_are_refused_by_name(name, content, message):
    with pytest.raises(InvalidInput, match=message):
        read_document(name, content)


def test_oversized_text_is_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.setattr("importing.decoding.decode", None)

    with pytest.raises(InvalidInput, match="is 51 MB, and the limit is 50 MB"):
        read_document("a.txt", b"a" * 51 * 1024 * 1024)


def book_of(files):
    return build_outline(read_chapters([(name, text.encode()) for name, text in files.items()]))


def test_chapters_follow_the_numbers_in_their_names():
    assert (
        shape(
            book_of({"ch10.md": "# End\nStop.", "ch2.md": "# Play\nGo.", "ch1.txt": "Setup\n\nDeal."}).roots
        )
        == "setup play end"
    )


def test_chapters_follow_their_own_numbers():
    assert (
        shape(book_of({"combat.md": "# 2. Combat\n2.1 Hit.", "setup.md": "# 1. Setup\n1.1 Deal."}).roots)
        == "1 {1.1} 2 {2.1}"
    )


def test_chapters_follow_the_front_pages_links():
    files = {
        "end.md": "# End\nStop.",
        "setup.md": "# Setup\nDeal.",
        "index.md": "# Start\nRead [this](setup.md), [that](./end.md).",
    }

    assert shape(book_of(files).roots) == "start setup end"


def test_a_chapter_without_a_heading_is_named_after_its_file():
    outline = book_of({"1-setup.txt": "Deal five cards.", "2-end_game.txt": "Count the points."})

    assert [node.title for node in sections(outline).values()] == ["Setup", "End game"]


def test_an_empty_chapter_is_reported_and_a_damaged_one_is_refused():
    assert book_of({"1.md": "# Setup\nDeal.", "2.md": "\n"}).warnings == [
        "2.md holds no text, and was skipped."
    ]
    with pytest.raises(InvalidInput, match=r"2\.pdf is damaged"):
        book_of({"1.md": "# Setup\nDeal.", "2.pdf": "oops"})


@pytest.mark.parametrize("line", ["1.{} Pass.", "## Rule {}", "<h2>Rule {}</h2>"])
def test_a_book_of_too_many_sections_is_refused_before_it_is_read(line):
    book, steps = "\n".join(map(line.format, range(200_500))).encode(), []

    with pytest.raises(InvalidInput, match="about 200,500 sections, and the limit is 200,000"):
        read_chapters([("rules.md", book)], lambda *s: steps.append(s))
    assert steps == []
