"""A report as plain text."""

from collections.abc import Iterator, Sequence

from assistant.evaluation.grading import Grade
from assistant.evaluation.rates import Latency, Rate
from assistant.evaluation.report import QuestionResult, Report
from assistant.evaluation.running import reasons
from assistant.evaluation.strategies import AS_SHOWN

_ANSWER_ROWS = {
    "answered": "Answered",
    "answered_rightly": "  citing a gold rule",
    "right_citations": "Right citations",
    "facts": "Required facts",
    "inferred_facts": "Inferred facts",
    "declined_wrongly": "Answerable, declined",
    "declined_rightly": "Unanswerable, declined",
    "answered_unanswerable": "Unanswerable, answered",
    "invented_refs": "Invented refs, caught",
    "invented_quotations": "Invented quotations, caught",
    "false_citations": "False citations shown",
}
_MATCHING = {
    (True,): "A hit counts if it shows a gold rule, or a rule under one.",
    (False,): "A hit counts only if it shows a gold rule itself.",
    (False, True): 'A hit counts if it shows a gold rule or, where "trail" is true, a rule under one.',
}


def report_lines(report: Report) -> Iterator[str]:
    answerable = [question for question in report.questions if question.answerable]
    books = "; ".join(f"{book}, edition {label}" for book, label in report.editions.items())
    yield f"{report.file} against {report.game} ({books})"
    counts = f"{len(answerable):,} answerable questions and {len(report.questions) - len(answerable):,} not."
    yield f"{counts} {_MATCHING.get(tuple(sorted({question.trail for question in answerable})), '')}".strip()
    if report.search and answerable:
        yield from ("", *_aligned(_search_rows(report)))
    if report.answers:
        yield from ("", *_aligned(_answer_rows(report)))
    yield from ("", "In brackets: the 95% Wilson interval, in percent.")
    if AS_SHOWN in report.search and len(report.search) > 1:
        yield f"{AS_SHOWN} lets rulings, cards and terms take places. The other searches rank rules alone."
    yield from (*reasons(report.skipped), *report.notes)


def miss_lines(report: Report) -> Iterator[str]:
    """What went wrong for the best search, and for each way of answering."""
    searches = [strategy for strategy in report.search if strategy != AS_SHOWN] or list(report.search)
    for strategy in [*searches[-1:], *report.answers]:
        graded = [(one, one.results[strategy]) for one in report.questions if strategy in one.results]
        missed = [
            (one, grade, fault)
            for one, grade in graded
            if (fault := _fault(one, grade, strategy in report.answers))
        ]
        yield from ("", f"Missed by {strategy}: {len(missed)}")
        for question, grade, fault in missed:
            yield f"  {question.id}  {question.question}"
            gold, found = ", ".join(question.gold) or "none", ", ".join(grade.found) or "nothing"
            yield f"    {fault}. Gold: {gold}. Found: {found}."


def _fault(question: QuestionResult, grade: Grade, is_answer: bool) -> str:
    if not is_answer:
        return "" if grade.rank == 1 else f"In place {grade.rank}" if grade.rank else "Not in the top 6"
    if grade.status is None:
        return grade.failure
    if not question.answerable:
        return "Answered, but the rules do not cover it" * (grade.status == "answered")
    lacks = [*["a gold rule"] * (not grade.rank), *(f"“{fact[0]}”" for fact in grade.missing_facts or ())]
    return f"{grade.status.capitalize().replace('_', ' ')}, without {' or '.join(lacks)}" if lacks else ""


def _search_rows(report: Report) -> list[list[str]]:
    return [
        ["Search", "Top 1", "Top 3", "Top 6", "ms (median, p95)"],
        *(
            [strategy, *map(_rate, (one.top1, one.top3, one.top6)), _time(one.latency)]
            for strategy, one in report.search.items()
        ),
    ]


def _answer_rows(report: Report) -> list[list[str]]:
    figures = list(report.answers.values())
    rows = [["Answers", *report.answers]]
    for name, label in _ANSWER_ROWS.items():
        rates = [getattr(one, name) for one in figures]
        if any(rate.of for rate in rates):
            rows.append([label, *map(_rate, rates)])
    if any(one.failures for one in figures):
        rows.append(["The model gave no answer", *(str(one.failures) for one in figures)])
    rows.append(["ms (median, p95)", *(_time(one.latency) for one in figures)])
    tokens = [(one.tokens.total - one.tokens.output, one.tokens.output) for one in figures]
    return [*rows, ["Tokens (in, out)", *(f"{read:,}, {written:,}" for read, written in tokens)]]


def _rate(rate: Rate) -> str:
    return f"{rate.count}/{rate.of} [{100 * rate.low:.0f}-{100 * rate.high:.0f}]" if rate.of else "-"


def _time(latency: Latency | None) -> str:
    return f"{latency.median_ms:.0f}, {latency.p95_ms:.0f}" if latency else "-"


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in ruled]
