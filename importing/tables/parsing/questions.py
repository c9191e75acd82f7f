"""Rows of prepared questions."""

from importing.tables.parsing.reader import Reader
from importing.tables.records import QuestionRecord
from importing.tables.table import Row


def read_question(reader: Reader, row: Row) -> None:
    if question := reader.name(row, "question"):
        reader.records.questions.append(
            QuestionRecord(reader.place(row), question, reader.rules(row, "rules"))
        )
    else:
        reader.notice(row, "left out, because it has no question.")
