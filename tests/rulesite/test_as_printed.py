"""Figures, icons and printed excerpts, as fans and agents get them."""

from base64 import b64decode

import pypdfium2 as pdfium
import pytest

from assistant.citations import Highlight
from assistant.citations.citing import cite_rule, cite_term
from assistant.clippings import TALLEST, clip
from assistant.lookups.excerpts import BY_EDITOR, BY_ERRATUM
from assistant.lookups.terms import find_terms
from corpus.actions.authoring import mark_of, save_manuscript, start_next_edition
from corpus.actions.editions import publish_edition
from corpus.actions.figures import remove_figure
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.authoring.decompiling import manuscript_of
from corpus.models import Edition
from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit
from rulings.actions.mending import merge_sections, split_section
from tests.agents import agents  # noqa: F401
from tests.editing import desk
from tests.importing.scenes import change
from tests.making import add_book, add_erratum, add_game, command, lineage, publish, scope
from tests.pdf_making import make_pdf, scan
from tests.picturing import ICON, SAILING, add_icon, doubt, figure_on, opened, printed_edition
from tests.rulesite.site.pages import visit

RULES = "/games/skirmish/rules/rules/2025/"


def section(client, ref):
    return client.get(f"/api/v1/games/skirmish/sections/{ref}").json()


def marked(data):
    """From where to where across the picture the marker runs, in tenths of its width."""
    picture = opened(data)
    pixels = [
        (x, picture.getpixel((x, y))) for x in range(picture.width) for y in range(0, picture.height, 3)
    ]
    yellow = [x for x, (red, green, blue) in pixels if red > 230 and green > 200 and blue < 150]
    return (10 * min(yellow) // picture.width, 10 * max(yellow) // picture.width) if yellow else None


def test_a_figure_shows_with_its_rule_until_it_is_removed(book, client):
    rule = printed_edition(book).sections.get(ref="1.1")
    digest = figure_on(rule, caption="The <b>harbour</b>", description="Two ships")

    [figure] = section(client, "1.1")["figures"]
    for page in (visit(client, f"{RULES}1"), visit(client, f"{RULES}1.1")):
        [image] = page.all("figure img")
        assert (image.get("alt"), image.get("loading")) == ("Two ships", "lazy")
        assert figure["url"].endswith(image.get("src"))
        assert page.text("figcaption") == figure["caption"] == "The <b>harbour</b>"
    reply = client.get(figure["url"])
    assert opened(reply.content).size == (figure["width"], figure["height"]) == (300, 200)
    assert "immutable" in reply["Cache-Control"]

    rule.refresh_from_db()
    remove_figure(rule, digest, by=OPERATOR)
    assert (section(client, "1.1")["figures"], client.get(figure["url"]).status_code) == ([], 404)


def test_figures_and_doubts_follow_their_rule_through_mends_copies_and_markdown(book):
    edition = printed_edition(book)
    digests = [figure_on(edition.sections.get(ref="1.1")), figure_on(edition.sections.get(ref="1.2"), "red")]
    doubt(edition, "1.2")

    merged = merge_sections(edition.sections.get(ref="1.2"), edition.sections.get(ref="1.1"), by=OPERATOR)
    assert len(merged.boxes) == 2
    assert split_section(merged, SAILING.index("They"), by=OPERATOR, ref="1.3").figures == []
    draft = start_next_edition(edition, "2026", by=OPERATOR)
    markdown = manuscript_of(draft)
    save_manuscript(
        draft, markdown.replace("at dawn", "at first dawn"), by=OPERATOR, opened=mark_of(markdown)
    )

    kept = draft.sections.get(text="Ships sail at first dawn.")
    assert [figure["picture"] for figure in kept.figures] == digests
    assert (kept.doubts, kept.boxes) == (["words may be missing"], [])


def test_a_citations_excerpt_marks_the_quoted_words_and_whole_pages_stay_hidden(book, client):
    printed_edition(book)
    asked = scope(book.game)
    citation = cite_rule(asked, asked.rules.find("1.1")[0])
    assert marked(client.get(citation.excerpt_url).content) is None

    citation.highlight = Highlight(start=SAILING.index("They"), end=len(SAILING))
    reply = client.get(citation.model_dump()["excerpt_url"])
    assert marked(reply.content) == (4, 9)
    assert opened(reply.content).height < 70  # one line, and none of its neighbours
    assert client.get("/games/skirmish/source/rules/2025/1.png").status_code == 404


def test_a_term_has_the_excerpt_of_the_rule_that_is_its_entry(book):
    edition = printed_edition(book)
    for name, definition in {"Sailing": SAILING, "Dawn": "The start of a turn."}.items():
        edition.terms.create(game=book.game, name=name, definition=definition, lineage=lineage(book, "1.1"))
    asked = scope(book.game)

    cited = [cite_term(asked, find_terms(asked, name)[0]) for name in ("Sailing", "Dawn")]

    assert [bool(citation.excerpt_url) for citation in cited] == [True, False]


def test_a_backup_holds_the_pictures(transactional_db, book, client, tmp_path):
    figure_on(printed_edition(book).sections.get(ref="1.1"))
    url = section(client, "1.1")["figures"][0]["url"]
    picture = client.get(url).content
    command("backup", tmp_path / "site.zip")
    book.game.pictures.all().delete()

    command("restore", tmp_path / "site.zip", "--replace")

    assert client.get(url).content == picture


def test_the_answer_page_offers_the_excerpt_and_the_figure(book, client):
    figure_on(printed_edition(book).sections.get(ref="1.1"), caption="The harbour")

    page = visit(client, "/games/skirmish/ask?q=rule+1.1")

    assert page.texts("figcaption") == ["The harbour"]
    assert client.get(page.all(".clipping img")[0].get("src"))["Content-Type"] == "image/webp"


def test_words_are_marked_on_a_turned_page_and_a_long_excerpt_starts_at_them(tmp_path):
    pdf = pdfium.PdfDocument(make_pdf([["Ships sail at dawn."]] * 5 + [["Rest in port."]]))
    pdf[5].set_rotation(180)
    pdf.save(tmp_path / "turned.pdf")
    boxes = [{"page": page, "left": 0, "top": 0, "right": 1, "bottom": 1} for page in range(1, 7)]

    cut = clip((tmp_path / "turned.pdf").read_bytes(), boxes, "Rest in port")

    assert opened(cut).height <= TALLEST
    assert marked(cut) == (7, 8)


def test_an_imported_pdf_has_its_excerpts(db, client, tmp_path):
    (tmp_path / "rules.pdf").write_bytes(make_pdf([["# 1. Sailing", "", f"1.1 {SAILING}", "", "1.2 Rest."]]))
    command("ingest", tmp_path / "rules.pdf", "--game", "skirmish")

    given = section(client, "1.1")

    assert given["excerpt_note"] == ""
    assert marked(client.get(given["excerpt_url"], {"words": "They return at dusk."}).content) == (5, 9)


def test_a_book_of_several_pdfs_has_its_excerpts_and_keeps_them_in_an_export(db, client, tmp_path):
    (folder := tmp_path / "rules").mkdir()
    (folder / "ports.pdf").write_bytes(make_pdf([["# 2. Ports", "", f"2.1 {SAILING}", "", "2.2 Rest."]]))
    (folder / "sailing.pdf").write_bytes(make_pdf([["# 1. Sailing", "", "1.1 Row."], ["1.2 Drift."]]))
    command("ingest", folder, "--game", "skirmish")
    command("export", "--game", "skirmish", tmp_path / "export")
    command("ingest", tmp_path / "export", "--game", "copy")

    for game in ("skirmish", "copy"):
        given = client.get(f"/api/v1/games/{game}/sections/2.1").json()
        assert given["page"] == 3
        assert marked(client.get(given["excerpt_url"], {"words": "They return at dusk."}).content) == (5, 9)


@pytest.mark.usefixtures("tesseract")
def test_words_are_marked_on_a_scan():
    box = {"page": 1, "left": 0, "top": 0, "right": 0.5, "bottom": 0.3}
    typeset = make_pdf([[SAILING]])

    found = [marked(clip(pdf, [box], "They return at dusk.", "en")) for pdf in (typeset, scan(typeset))]

    assert found[0] == found[1] is not None


def test_an_excerpt_says_when_its_words_have_been_changed(book, client):
    edition = printed_edition(book)
    assert section(client, "1.1")["excerpt_note"] == ""
    add_erratum(lineage(book, "1.1"), "dawn", "noon")
    rule = edition.sections.get(ref="1.2")
    rule.text = "Rest at sea."
    save_item(rule, by=OPERATOR)

    assert [visit(client, RULES + ref).text(".clipping .caution") for ref in ("1.1", "1.2")] == [
        BY_ERRATUM,
        BY_EDITOR,
    ]


@pytest.fixture
def imported(db, tmp_path):
    rules = ["# 1. Sailing", "", f"1.1 {SAILING}", "", "1.2 Rest.", "", "1.3 Pay 2 coins.", "", "1.4 Row."]
    (tmp_path / "rules.pdf").write_bytes(make_pdf([rules]))
    command("ingest", tmp_path / "rules.pdf", "--game", "skirmish")
    return Edition.objects.get()


def test_a_split_or_a_merge_changes_no_printed_words(imported, client):
    sections = imported.sections
    split_section(sections.get(ref="1.1"), SAILING.index("They"), by=OPERATOR, ref="1.1a", title="Return")
    merged = merge_sections(sections.get(ref="1.4"), sections.get(ref="1.3"), by=OPERATOR)
    assert [section(client, ref)["excerpt_note"] for ref in ("1.1", "1.1a", "1.3")] == ["", "", ""]

    change(merged, text=merged.text.replace("2 coins", "coins"))
    assert [section(client, ref)["excerpt_note"] for ref in ("1.1", "1.3")] == ["", BY_EDITOR]


def test_the_next_edition_keeps_the_excerpts_of_what_it_has_not_reworded_or_still_doubts(imported, client):
    printed = [section(client, ref)["excerpt_url"] for ref in ("1.1", "1.3")]
    doubt(imported, "1.3")
    draft = start_next_edition(imported, "2026", by=OPERATOR)
    for ref in ("1.2", "1.3"):
        change(draft.sections.get(ref=ref), text="Drift.")
    draft.refresh_from_db()
    publish_edition(draft, by=OPERATOR)

    given = [section(client, ref) for ref in ("1.1", "1.2", "1.3")]

    assert [(one["text"], one["excerpt_url"], one["excerpt_note"]) for one in given] == [
        (SAILING, printed[0], ""),
        ("Drift.", None, ""),
        ("Drift.", printed[1], BY_EDITOR),
    ]
    assert client.get(printed[0])["Content-Type"] == "image/webp"


def test_a_doubtful_rule_says_so_and_shows_its_print_unasked(book, client):
    doubt(printed_edition(book), "1.2")

    [shown] = visit(client, f"{RULES}1").all(".rules details.clipping")
    assert "open" in shown.attrib
    assert section(client, "1.2")["doubts"] == ["words may be missing"]


def test_a_rule_that_is_not_from_a_pdf_has_no_excerpt(book, client):
    edition = publish(book, "2025", {"1": "Draw a card."})

    assert section(client, "1")["excerpt_url"] is None
    url = f"/games/skirmish/excerpts/rules/2025/{edition.sections.get().lineage.uid}.webp"
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("typed", ["gold", "[gold]"])
def test_an_icon_shows_as_printed_and_is_read_by_the_name_that_an_editor_gives_it(book, client, typed):
    printed_edition(book, last=f"Pay one {ICON}, as rule 1.1 says.")
    icon, editor = add_icon(book.game), desk(book.game)
    [image] = visit(client, f"{RULES}1.2").all(".prose img")
    assert (image.get("alt"), client.get(image.get("src")).status_code) == ("icon", 200)

    assert "as 1.2 does" in editor.edit(icon, "delete").text
    naming = editor.open("").follow("1 icon needs a name")
    assert "Every icon has a name" in naming.press("Save the names", **{str(icon.pk): typed}).text

    page, given = visit(client, f"{RULES}1.2"), section(client, "1.2")
    assert page.all(".prose img")[0].get("alt") == "gold"
    assert "[icon-" not in page.text() + page.root.xpath("string(//meta[@name='description']/@content)")
    assert given["text"] == "Pay one [gold], as rule 1.1 says."
    assert [given["text"][one["start"] : one["end"]][-3:] for one in given["references"]] == ["1.1"]


@pytest.mark.parametrize("offset, colours", [(0, 4), (4, 1)])
def test_agents_get_figures_as_images_and_icons_by_name(agents, offset, colours):  # noqa: F811
    book = add_book(add_game())
    edition = printed_edition(book, last=f"Pay one {ICON}.")
    for colour in ("red", "green", "blue", "black", "white"):
        figure_on(edition.sections.get(ref="1.1"), colour, caption=colour)
    book.game.symbols.filter(pk=add_icon(book.game).pk).update(meaning="gold")

    agent = agents.to(build_server(Visit(), "0"))
    result = agent.do("call_tool", "get_section", {"section_id": "1", "figure_offset": offset})

    reply, images = result.structured_content, result.content[1:]
    assert [opened(b64decode(image.data)).size for image in images] == [(300, 200)] * colours
    assert ("figure_offset=4" in reply.get("more", "")) == (offset == 0)
    assert reply["children"][0]["figures"][0]["caption"] == "red"
    assert reply["children"][1]["text"] == "Pay one [gold]."
