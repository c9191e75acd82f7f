"""Turns a PDF's pages into one document."""

import io
import re
from collections import Counter

import pdfplumber

from corpus.progress import Progress, silent
from corpus.readers.lines import Document, LeftOut, Line
from corpus.readers.pdf.opening import opened


def read_pdf(name: str, data: bytes, progress: Progress = silent) -> Document:
    document = Document([], wrapped=True)
    with opened(name, data), pdfplumber.open(io.BytesIO(data)) as pdf:
        document.pages = len(pdf.pages)
        for number, page in enumerate(pdf.pages, 1):
            rows = page.extract_text_lines(x_tolerance=1.5)
            left, right = min((r["x0"] for r in rows), default=0), max((r["x1"] for r in rows), default=0)
            bottom = None
            for row in rows:
                text = row["text"]
                edge = row is rows[0] or row is rows[-1]
                if edge and re.fullmatch(r"[- ]*\d+[- ]*|Rule \d+\.\d+\S*( to \S+)?", text):
                    document.left_out.append(LeftOut("running head", text, number))
                    continue
                size = Counter(round(c["size"], 1) for c in row["chars"]).most_common(1)[0][0]
                line = Line(text, number, size, all("Bold" in c["fontname"] for c in row["chars"]))
                line.indent, line.short = row["x0"] - left, right - row["x1"] > 5 * size
                line.starts_block = bottom is not None and row["top"] - bottom > 0.55 * size
                bottom = row["bottom"]
                document.lines.append(line)
            page.close()
            progress("Reading pages", number, document.pages)
    return document
