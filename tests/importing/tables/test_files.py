"""Files as people really save them."""

import datetime
import io
import json

import openpyxl
import pytest

from corpus.errors import InvalidInput
from importing.tables.files import is_table_in_text
from importing.tables.options import TableOptions, parse_mapping
from importing.tables.preview import preview
from importing.tables.reading import read_files
from importing.tables.records import KINDS
from importing.tables.table import MAX_ROWS
from tests.importing.scenes import as_bytes, zipped

CLEAN = 'question,answer,date\nCafé first?,"Yes, it’s ""first"".",2026-03-14\nTwice?,No; once.,2026-04-03\n'
ROWS = [
    {"question": "Café first?", "answer": 'Yes, it’s "first".', "date": "2026-03-14"},
    {"question": "Twice?", "answer": "No; once.", "date": "2026-04-03"},
]
GRID = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def read(name, content, **options):
    return read_files([(name, as_bytes(name, content))], lambda _, read: read(TableOptions(**options)))


def separated(separator):
    return "".join(separator.join(row) + "\n" for row in GRID)


def ods(rows_xml):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(cells, repeated=1):
    xml = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>' for c in cells
    )
    xml = xml or "<table:table-cell/>"
    return f'<table:table-row table:number-rows-repeated="{repeated}">{xml}</table:table-row>'


SAVED_AS = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.csv": separated("\t").encode("utf-16"),
    "bars.csv": separated("|"),
    "semicolons.csv": "sep=;\n" + separated(";").replace("No; once.", '"No; once."'),
    "titled.csv": "Rulings, spring edition\n,,\n" + CLEAN.replace("\nTw", "\n\n,,\nTw"),
    "shouting.csv": CLEAN.replace("question,answer,date", " QUESTION , Answer: ,Date (ISO)"),
    "pages.csv": CLEAN.replace("\nTw", "\nquestion,answer,date\nTw"),
    "padded.csv": CLEAN.replace(',"Yes', ', "Yes').replace('.",', '." ,'),
    "british.csv": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-04-03", "03/04/2026"),
    "american.csv": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-04-03", "4/3/26 0:00"),
    "worded.csv": CLEAN.replace("2026-03-14", "14. März 2026").replace(
        "2026-04-03", '"Friday, April 3rd, 2026"'
    ),
    "serial.csv": CLEAN.replace("2026-03-14", "46095").replace("2026-04-03", "2026-04-03T23:30:00-08:00"),
    "pasted.csv": "```csv\n" + CLEAN.replace("No; once", "No;\xa0once").replace("é", "e\u0301") + "```\n",
    "forum.csv": CLEAN.replace("question,answer,date", "Title,Body,Created"),
    "list.json": ROWS,
    "wrapped.json": {"name": "FAQ", "meta": {"title": "Spring"}, "data": {"items": ROWS}},
    "keyed.json": dict(zip("ab", ROWS, strict=True)),
    "grouped.json": {"Setup": ROWS[:1], "Play": ROWS[1:]},
    "grid.json": GRID,
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "misnamed.csv": json.dumps(ROWS),
    "sheet.xlsx": [
        ["Rulings"],
        [],
        *([None, *row] for row in GRID[:2]),
        [None, *GRID[2][:2], datetime.date(2026, 4, 3)],
    ],
    "notes.xlsx": {"Read me": [["Ask before editing"]], "FAQ": GRID},
    "sheet.ods": ods("".join(map(ods_row, GRID)) + ods_row([], 1_000_000)),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_gives_the_same_rulings(name):
    found = [[r.question, r.answer, r.date.isoformat()] for r in read(name, SAVED_AS[name]).rulings]

    assert found == GRID[1:]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rulings = read("faq.csv", 'Title\n\nquestion,answer\nOne?,"Two\nlines."\n\nTwo?,Yes.\n').rulings

    assert [str(ruling.place) for ruling in rulings] == ["faq.csv, row 4", "faq.csv, row 6"]


def test_a_cell_merged_down_belongs_to_each_row_and_a_hidden_sheet_is_left_out():
    workbook = openpyxl.Workbook()
    for row in (["Card", "Ruling"], ["Ember", "One."], [None, "Two."], [None, "Three."]):
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A3")
    workbook.copy_worksheet(workbook.active).sheet_state = "hidden"
    workbook.save(out := io.BytesIO())

    records = read("faq.xlsx", out.getvalue())

    assert [list(map(str, ruling.cards)) for ruling in records.rulings] == [["Ember"], ["Ember"], []]
    assert list(map(str, records.notices)) == ["faq.xlsx, sheet Sheet Copy: left out, because it is hidden."]


def test_an_ambiguous_date_is_refused_until_the_order_is_given():
    faq = "answer,date\nYes.,03/04/2026\nNo.,05/06/2026\n"

    with pytest.raises(InvalidInput, match=r"^faq.csv, row 2: the date 03/04/2026 is ambiguous: [^\n]*$"):
        read("faq.csv", faq)
    assert read("faq.csv", faq, date_order="dmy").rulings[0].date == datetime.date(2026, 4, 3)
    assert read("faq.csv", faq, date_order="mdy").rulings[0].date == datetime.date(2026, 3, 4)


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Q,A", "rulings"),
        ("Card Name,Ruling Text,Judge", "rulings"),
        ("oracle_id,source,published_at,comment", "rulings"),
        ("Card,Rules,Ruling", "rulings"),
        ("Your question,Our answer,Affected cards,Date of ruling", "rulings"),
        ("Name,Type,Rules,Before,After", "errata"),
        ("Card,Format,Description", "legality"),
        ("Situation,Decision,Law", "rulings"),
        ("Section,Reads,Should read", "errata"),
        ("cardName,oldText,newText", "errata"),
        ("Card,Format,Announced", "legality"),
        ("Term,Definition", "terms"),
        ("Name,Description", "terms"),
        ("Name,Type,Cost,Description", "cards"),
        ("Title,Rules Text", "cards"),
        ("Name,Type,Text,Printed Text,Errata", "cards"),
    ],
)
def test_the_kind_is_recognised_from_the_columns(header, kind):
    records = read("file.csv", header + "\n" + ",".join(["2026-01-01"] * len(header.split(","))))

    assert [found for found in KINDS if getattr(records, found)] == [kind]


def test_map_settles_columns_with_other_names():
    odd = "Exported today\nPlayer asks,Judge says,Source\nCan I?,You can.,private\n"

    with pytest.raises(InvalidInput, match=r"cannot tell what this table holds"):
        read("odd.csv", odd)
    [ruling] = read(
        "odd.csv", odd, mapping=parse_mapping(["question=player asks,answer=Judge says", "source="])
    ).rulings
    assert (ruling.question, ruling.answer, ruling.source_name) == ("Can I?", "You can.", "")
    with pytest.raises(InvalidInput, match="has no column “Verdict”"):
        read("odd.csv", odd, kind="rulings", mapping={"answer": "Verdict"})
    with pytest.raises(InvalidInput, match="Rulings have no field “colour”"):
        read("odd.csv", odd, kind="rulings", mapping={"colour": "Source"})


def test_the_preview_shows_the_columns_the_mapping_and_what_is_missing():
    data = b"Question,Judge says\nCan I?,You can.\n"

    [unknown] = preview("odd.csv", data, TableOptions(kind="rulings"))
    [settled] = preview("odd.csv", data, TableOptions(mapping={"answer": "Judge says"}))

    assert (unknown.columns, unknown.rows) == (["Question", "Judge says"], [["Can I?", "You can."]])
    assert unknown.mapping == {"question": "Question"}
    assert "no column for the answer" in unknown.problem
    assert (settled.kind, settled.mapping["answer"], settled.problem) == ("rulings", "Judge says", "")


def far_corner():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["SF190000"] = "answer"
    workbook.save(out := io.BytesIO())
    return out.getvalue()


REFUSED = {
    "empty.csv": ("", "is empty"),
    "header.csv": ("question,answer\n", "has no rows to import"),
    "commas.csv": ("question,answer\nCan I?,Yes, once.\n", "row 2 has 3 cells, but the header has 2"),
    "quote.csv": ('question,answer\nOne?,"Yes.\nTwo?,No.\n', "row 2: a cell opens with a quotation mark"),
    "mixed.csv": (
        "answer,date\nA.,13/01/2026\nB.,01/13/2026\n",
        "row 2: .* day first, but 01/13/2026 in row 3",
    ),
    "february.csv": ("answer,date\nYes.,2026-02-30\n", "row 2: “2026-02-30” is not a date"),
    "formula.csv": ("question,answer\nHow much?,#NAME?\n", "row 2: the answer is the spreadsheet error"),
    "login.csv": ("<!DOCTYPE html><p>Sign in", "is a web page"),
    "cut.json": ('[\n{"answer": "Yes."},\n{"answer": "N', "line 3, column 12: this is not valid JSON"),
    "deep.json": ("[" * 100_000, "nests too deeply"),
    "number.json": ("7", "holds no list of objects"),
    "cut.xlsx": (as_bytes("a.xlsx", GRID)[:900], "is damaged"),
    "long.csv": ("answer\n" + "x\n" * (MAX_ROWS + 1), "more than 200,000 rows"),
    "wide.csv": (",".join(map(str, range(501))), "more than 500 columns"),
    "cell.csv": ("answer\n" + "x" * 200_000, "more than 100,000 characters"),
    "corner.xlsx": (far_corner(), "more than 10,000,000 cells"),
    "repeated.ods": (ods(ods_row(["answer"], 900_000_000)), "more than 200,000 rows"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_bad_files_are_refused_with_the_place_and_the_cause(name):
    content, message = REFUSED[name]

    with pytest.raises(InvalidInput, match=f"^{name}.*{message}"):
        read(name, content)


def test_a_table_saved_as_text_is_told_from_a_rulebook():
    assert is_table_in_text("faq.txt", separated("\t").encode("utf-16"))
    assert not is_table_in_text(
        "book.txt", b"Rules, cards, dice and everything else, second edition\n\n1. Setup\n"
    )
