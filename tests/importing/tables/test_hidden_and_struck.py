"""A workbook is read as its author sees it."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from corpus.errors import InvalidInput
from importing.tables.files import read_tables, xlsx_appearance
from importing.tables.files.appearance import without_struck
from tests.importing.scenes import zipped
from tests.importing.tables.test_files import read

FAQ = [["Question", "Answer"], ["One?", "Yes."], ["Two?", "No."], ["Three?", "Twice."], ["Four?", "Never."]]


def sheet_of(rows=FAQ):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save(out := io.BytesIO())
    return out.getvalue()


def seen(data, *expected):
    """The rows of its one sheet, by number, and the notes."""
    [table] = read_tables("faq.xlsx", data if isinstance(data, bytes) else saved(data), expected)
    return {row.number: list(row.cells.values()) for row in table.rows}, [n.message for n in table.notices]


def strike(*cells):
    for cell in cells:
        cell.font = Font(strike=True)


def hide(sheet, *rows):
    for row in rows:
        sheet.row_dimensions[row].hidden = True


def test_the_judges_sheet_with_a_hidden_row_a_struck_row_and_a_percentage(data, ingest, game):
    report = ingest("calls.xlsx", (data.parent / "faults" / "hidden-and-struck.xlsx").read_bytes())

    answers = dict(game.rulings.values_list("question", "answer"))
    assert answers.pop("How long is a half?")
    assert answers == {
        "What share of the pot does the winner take?": "75%",
        "How many do I draw?": "Draw 2 cards.",
    }
    assert report.warnings == [
        "calls.xlsx: left out, as hidden: row 3.",
        "calls.xlsx: left out, as struck through: row 4.",
        "calls.xlsx: read without the words that are struck through: row 5.",
    ]


def test_hidden_and_struck_rows_are_listed_and_the_rest_keep_their_numbers():
    sheet = sheet_of([*FAQ, ["Five?", 5], ["Six?", "Six."]])
    hide(sheet, 2, 3, 5, 40)
    strike(*sheet[6], *sheet[3], sheet["D7"])

    assert seen(sheet) == (
        {4: ["Three?", "Twice."], 7: ["Six?", "Six."]},
        ["left out, as hidden: rows 2–3, 5.", "left out, as struck through: row 6."],
    )


@pytest.mark.parametrize("as_table", [False, True])
def test_rows_that_a_filter_hides_are_told_from_those_hidden_by_hand(as_table):
    sheet = sheet_of()
    holder = sheet
    if as_table:
        sheet.add_table(holder := Table(displayName="Calls", ref="A1:B4"))
        holder._initialise_columns()
    arrows = holder.autoFilter if as_table else holder.auto_filter
    arrows.ref = "A1:B4"
    hide(sheet, 2, 4, 5)
    assert seen(sheet)[1] == ["left out, as hidden: rows 2, 4–5."]

    arrows.add_filter_column(1, ["No."])

    assert seen(sheet) == (
        {3: ["Two?", "No."]},
        [
            "left out, as hidden by the sheet’s filter (clear it to import them): rows 2, 4.",
            "left out, as hidden: row 5.",
        ],
    )


def test_a_hidden_column_is_left_out_unless_it_is_asked_for():
    sheet = sheet_of([["Name", "Plans", "Ref", "Text"], ["Skiff", "Weaken it", "S-1", "Sails."]])
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.column_dimensions.group("F", "XFD", hidden=True)

    assert seen(sheet) == ({2: ["Skiff", "Sails."]}, ["columns left out, as hidden: Plans, Ref."])
    assert seen(sheet, "ref") == ({2: ["Skiff", "S-1", "Sails."]}, ["columns left out, as hidden: Plans."])


def test_a_refusal_says_what_was_hidden():
    no_answers, no_rows = sheet_of([["Ask", "Answer"], ["One?", "Yes."]]), sheet_of()
    no_answers.column_dimensions["B"].hidden = True
    hide(no_rows, 2, 3, 4, 5)

    with pytest.raises(InvalidInput, match="columns left out, as hidden: Answer"):
        read("faq.xlsx", saved(no_answers))
    with pytest.raises(InvalidInput, match="left out, as hidden: rows 2–5"):
        read("faq.xlsx", saved(no_rows))


def test_a_hidden_header_still_names_the_columns_unless_one_that_is_seen_does():
    only, second = sheet_of(FAQ[:2]), sheet_of([["question", "answer", "date"], *FAQ[:2]])
    hide(only, 1)
    hide(second, 1)

    assert seen(only) == ({2: ["One?", "Yes."]}, [])
    assert seen(second) == ({3: ["One?", "Yes."]}, ["left out, as hidden: row 1."])


def test_a_merged_name_outlives_its_hidden_first_row_and_revives_no_struck_one():
    sheet = sheet_of([["Card", "Ruling"], ["Skiff", "Secret."], [None, "It sails."], [None, "It sinks."]])
    sheet.merge_cells("A2:A4")
    hide(sheet, 2)
    strike(sheet["B4"])

    assert seen(sheet)[0] == {3: ["Skiff", "It sails."]}


def test_each_sheet_has_its_own_hidden_rows():
    sheet = sheet_of(FAQ[:3])
    other = sheet.parent.copy_worksheet(sheet)
    other.title = "Spring"
    hide(other, 2)
    sheet.parent.move_sheet(other, -1)

    records = read("faq.xlsx", saved(sheet))

    assert [ruling.question for ruling in records.rulings] == ["Two?", "One?", "Two?"]
    assert list(map(str, records.notices)) == ["faq.xlsx, sheet Spring: left out, as hidden: row 2."]


def test_struck_words_go_and_a_struck_cell_is_empty():
    sheet = sheet_of()
    sheet["B2"] = CellRichText("Draw ", TextBlock(InlineFont(strike=True), "3"), "2 cards.")
    sheet["B3"] = CellRichText(
        "No. ", TextBlock(InlineFont(b=True), "Yes.")
    )  # The first has the cell's font.
    sheet["B5"] = CellRichText(TextBlock(InlineFont(strike=False), "Never"), ".")
    strike(sheet["B3"], sheet["B4"])

    assert seen(sheet) == (
        {2: ["One?", "Draw 2 cards."], 3: ["Two?", "Yes."], 4: ["Three?"], 5: ["Four?", "Never."]},
        ["read without the words that are struck through: rows 2–4."],
    )


def test_shared_strings_and_cells_that_do_not_say_where_they_are():
    with zipfile.ZipFile(io.BytesIO(saved(sheet_of()))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    space = 'xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strings = [f"<x:t>{text}</x:t>" for text in ("Question", "Answer", "How many?")]
    strings.append("<x:r><x:rPr><x:strike/></x:rPr><x:t>Three</x:t></x:r><x:r><x:t>Two_x0021_</x:t></x:r>")
    cells = [f'<x:c t="s"><x:v>{index}</x:v></x:c>' for index in range(4)]
    parts["xl/sharedStrings.xml"] = f"<x:sst {space}><x:si>{'</x:si><x:si>'.join(strings)}</x:si></x:sst>"
    parts["xl/worksheets/sheet1.xml"] = (
        f"<x:worksheet {space}><x:sheetData><x:row>{cells[0]}{cells[1]}</x:row>"
        f'<x:row hidden="true">{cells[2]}{cells[2]}</x:row><x:row>{cells[2]}{cells[3]}</x:row>'
        "</x:sheetData></x:worksheet>"
    )

    assert seen(zipped(parts))[0] == {3: ["How many?", "Two!"]}


@pytest.mark.parametrize(
    ("marked", "left"),
    [
        ("Draw ~3~ 2 cards.", "Draw 2 cards."),
        ("Draw~ 3 ~2 cards.", "Draw 2 cards."),
        ("Draw ~twice~, then pass.", "Draw, then pass."),
        ("Draw a card~s~.", "Draw a card."),
        ("It is ~un~tapped.", "It is tapped."),
        ("First.\n~Old.~ New.", "First.\nNew."),
        ("~Old~ ~words~ ", ""),
        ("Only~ ~a space.", None),
    ],
)
def test_the_words_around_a_cut(marked, left):
    assert without_struck((text, bool(n % 2)) for n, text in enumerate(marked.split("~"))) == left


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.75, "0%", "75%"),
        (1, "0%", "100%"),
        (0.125, "0%", "13%"),
        (0.07, "0.00%", "7.00%"),
        (-0.255, "0.0%;[Red]-0.0%", "-25.5%"),
        (-0.001, "0%", "0%"),
        (0.5, "0.##%", "50%"),
        (75, '0"%"', 75),
        (75, r"0\%", 75),
        ("half", "0%", "half"),
    ],
)
def test_a_percentage_is_read_as_shown(value, code, shown):
    sheet = sheet_of([FAQ[0], ["Share?", value]])
    sheet["B2"].number_format = code

    assert seen(sheet) == ({2: ["Share?", shown]}, [])


def test_a_plain_workbook_is_not_parsed_a_second_time(monkeypatch):
    sheet = sheet_of([*FAQ, ["Is a strike hidden?", "A first strike is 50% of it."]])
    sheet["A1"].font = Font(bold=True, strike=False)
    monkeypatch.delattr(xlsx_appearance, "_each")

    assert len(seen(sheet)[0]) == 5


def test_a_row_that_is_shown_later_arrives_and_one_hidden_later_waits_for_an_editor(ingest, game):
    sheet = sheet_of()
    hide(sheet, 2)
    ingest("faq.xlsx", saved(sheet))
    sheet.row_dimensions[2].hidden = False
    hide(sheet, 3)

    report = ingest("faq.xlsx", saved(sheet))

    assert {(one.outcome, one.item) for one in report.changes} == {("added", "One?"), ("gone", "Two?")}
    assert game.rulings.count() == 4


def test_ods_is_read_the_same_way():
    def row(*cells, attributes=""):
        return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"

    def cell(text, attributes='office:value-type="string"', style=""):
        style = style and f'table:style-name="{style}"'
        return f"<table:table-cell {attributes} {style}><text:p>{text}</text:p></table:table-cell>"

    names = ("office", "table", "text", "style")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    line = '<style:text-properties style:text-line-through-style="solid"/>'
    rows = [
        row("<table:table-cell/>"),
        row(cell("Question"), cell("Plans"), cell("Answer")),
        row(
            cell("Share?"),
            cell("Lower it"),
            cell("75%", 'office:value-type="percentage" office:value="0.75"'),
        ),
        row(cell("Secret?"), attributes='table:visibility="collapse" table:number-rows-repeated="2"'),
        row(cell("Filtered?"), attributes='table:visibility="filter"'),
        row(cell("Old?", style="ce1"), cell("Drop it"), cell("Yes.", style="ce1")),
        row(cell("Draw?"), cell(""), cell('Draw<text:s/><text:span text:style-name="T1">3</text:span>2.')),
        row(
            "<table:table-cell/>",
            attributes='table:visibility="collapse" table:number-rows-repeated="999999"',
        ),
    ]
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "styles.xml": f'<office:styles {spaces}><style:style style:name="Old">{line}</style:style>'
        "</office:styles>",
        "content.xml": f"<office:document-content {spaces}><office:automatic-styles>"
        f'<style:style style:name="ce1" style:parent-style-name="Old"/><style:style style:name="T1">{line}'
        "</style:style></office:automatic-styles><office:body><office:spreadsheet>"
        '<table:table table:name="A"><table:table-column/>'
        f'<table:table-column table:visibility="collapse"/>{"".join(rows)}'
        "</table:table></office:spreadsheet></office:body></office:document-content>",
    }

    assert seen(zipped(parts)) == (
        {3: ["Share?", "75%"], 8: ["Draw?", "Draw 2."]},
        [
            "left out, as hidden by the sheet’s filter (clear it to import them): row 6.",
            "left out, as hidden: rows 4–5.",
            "left out, as struck through: row 7.",
            "read without the words that are struck through: row 8.",
            "columns left out, as hidden: Plans.",
        ],
    )
