import io
import zipfile

import pytest

from corpus.errors import InvalidInput
from importing import limits
from importing.documents.readers import read_document
from tests.importing.documents.outline.importing import outline_of, shape, texts

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx(body, **parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def item(text, level, number=1):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>')


def numbering(*levels, start=1):
    definitions = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{1 if n else start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/>{"".join(more)}</w:lvl>'
        for n, (form, pattern, *more) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="7">{definitions}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="7"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="200"/></w:lvlOverride></w:num>'
    )


def lines_of(content):
    return [line.text for line in read_document("rules.docx", content).lines]


def test_automatic_numbers_become_refs():
    levels = numbering(("decimal", "%1."), ("decimal", "%1.%2."), ("lowerLetter", "%1.%2%3"), start=100)
    body = [item("Setup", 0), item("Deal.", 1), item("Five.", 2), item("Look.", 1), item("Alone.", 2)]
    body += [item("Play", 0, number=2), item("Lead.", 1, number=2)]

    outline = outline_of(docx("".join(body), numbering=levels), "rules.docx")

    assert shape(outline.roots) == "100 {100.1 {100.1a} 100.2 {100.2a}} 200 {200.1}"
    assert texts(outline)["100.2a"] == "Alone."


def test_numbers_are_written_as_word_shows_them():
    levels = numbering(
        ("upperRoman", "Article %1"),
        ("decimalZero", "%1.%2", "<w:isLgl/>"),
        ("lowerRoman", "(%3)"),
        ("bullet", "o"),
        start=4,
    )
    body = item("A", 0) + item("B", 1) + item("C", 2) + item("D", 3) + item("E", 2) + item("F", 0, number=0)

    assert lines_of(docx(body, numbering=levels)) == ["Article IV A", "4.01 B", "(i) C", "• D", "(ii) E", "F"]


def test_styles_carry_numbering_and_headings():
    styles = (
        '<w:style w:styleId="H"><w:name w:val="heading 1"/><w:pPr><w:numPr>'
        '<w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="H"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    )
    body = paragraph("Setup", '<w:pStyle w:val="H"/>') + paragraph("Play", '<w:pStyle w:val="Mine"/>')

    lines = read_document("a.docx", docx(body, styles=styles, numbering=numbering(("decimal", "%1")))).lines

    assert [(line.text, line.heading) for line in lines] == [("1 Setup", 1), ("2 Play", 1)]


def test_tracked_changes_are_accepted_and_hidden_text_is_listed():
    deleted = "<w:del><w:r><w:delText>two</w:delText></w:r></w:del>"
    hidden = run("check", "<w:vanish/>")
    body = f"<w:p>{run('Draw ')}{deleted}<w:ins>{run('one')}</w:ins>{hidden}{run('.')}</w:p>"

    document = read_document("a.docx", docx(body, header1=paragraph("Draft")))

    assert [line.text for line in document.lines] == ["Draw one."]
    assert [(item.reason, item.text) for item in document.left_out] == [
        ("struck out", "two"),
        ("invisible text", "check"),
        ("running head", "Draft"),
    ]


def test_tables_links_text_boxes_and_footnotes_are_read():
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Roll", "Points"))
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Tip.')}</w:txbxContent></w:pict></w:r>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = (
        f"<w:sdt><w:p><w:hyperlink>{run('Score:')}</w:hyperlink>{note}{box}</w:p></w:sdt>"
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    )

    content = docx(body, footnotes=f'<w:footnote w:id="2">{paragraph("Round up.")}</w:footnote>')

    assert lines_of(content) == ["Score:", "Note: Round up.", "Tip.", "| Roll | Points |"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<w:p>", "is damaged"),
        ("<w:sdt>" * 999 + "</w:sdt>" * 999, "nests its content"),
        ("", "holds no text"),
    ],
    ids=["damaged", "deep", "blank"],
)
def test_bad_documents_are_refused(body, message):
    with pytest.raises(InvalidInput, match=f"rules.docx {message}"):
        lines_of(docx(body))


def test_a_file_that_unpacks_too_far_is_refused_unopened(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_XML_BYTES", limits.MEGABYTE)

    with pytest.raises(InvalidInput, match="unpacks to 3 MB, and the limit is 1 MB"):
        lines_of(docx("<" * 3 * limits.MEGABYTE))


def text_of(content):
    return read_document("rules.docx", docx(f"<w:p>{content}</w:p>")).lines[0].text


def test_raised_numbers_and_fractions_read_as_word_shows_them():
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    equation = (
        f'<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">{half}</m:oMath>'
    )
    power = run("5", '<w:vertAlign w:val="superscript"/>')

    assert text_of(run("Score 2") + power + run(" and lose ") + equation) == "Score 2⁵ and lose ½"


def test_symbol_fonts_give_their_symbols():
    spade, star = (
        '<w:r><w:sym w:font="Symbol" w:char="F0AA"/></w:r>',
        run("\uf0ab", '<w:rFonts w:ascii="Wingdings"/>'),
    )

    assert text_of(spade + run(" beats ") + star) == "♠ beats ★"


def test_strict_open_xml_is_read():
    strict = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f"<w:document {strict}>{paragraph('1.1 Sail.')}</w:document>")

    assert texts(outline_of(file.getvalue(), "rules.docx")) == {"1.1": "Sail."}


def test_pending_changes_keep_the_book_a_draft_and_a_moved_rule_takes_no_number():
    listed = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    gone = f"<w:moveFrom>{run('Rest.')}</w:moveFrom>"
    moved = f"<w:p><w:pPr>{listed}<w:rPr><w:moveFrom/></w:rPr></w:pPr>{gone}</w:p>"
    changed = f"<w:p><w:pPr>{listed}</w:pPr>{run('You may ')}<w:ins>{run('not ')}</w:ins>{run('pass.')}</w:p>"
    body = item("Shuffle.", 0) + moved + item("Draw.", 0) + changed

    outline = outline_of(docx(body, numbering=numbering(("decimal", "%1."))), "rules.docx")

    assert texts(outline) == {"1": "Shuffle.", "2": "Draw.", "3": "You may not pass."}
    assert [bool(node.doubts) for node in outline.roots] == [True, False, True]
    assert outline.holds[0].startswith("The file has tracked changes pending in 2 places.")
