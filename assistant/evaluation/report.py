"""The figures of one run, as `evaluate --json` prints them."""

import datetime
from collections.abc import Sequence

from pydantic import BaseModel, Field

from assistant.evaluation.grading import Grade
from assistant.evaluation.rates import Latency, Rate, latency, rate
from assistant.language_model.cost import Tokens


class QuestionResult(BaseModel):
    id: str
    question: str
    answerable: bool
    gold: list[str]
    trail: bool = Field(description="Whether a rule under a gold one counts.")
    inferred: bool
    results: dict[str, Grade] = Field(description="By strategy.")


class SearchFigures(BaseModel):
    """Of the answerable questions."""

    top1: Rate
    top3: Rate
    top6: Rate
    latency: Latency | None
    failures: int


class AnswerFigures(BaseModel):
    answered: Rate = Field(description="Of the answerable questions.")
    answered_rightly: Rate = Field(description="Of those answered, the ones that cite a gold rule.")
    right_citations: Rate = Field(description="Of the answerable, the ones shown with a gold rule.")
    facts: Rate = Field(description="Of those whose facts are stated, the ones shown with all of them.")
    inferred_facts: Rate
    declined_wrongly: Rate = Field(description="Of the answerable, the ones that are not_covered.")
    declined_rightly: Rate = Field(description="Of the unanswerable, the ones that are not_covered.")
    answered_unanswerable: Rate
    invented_refs: Rate = Field(description="Questions for which the model made up a ref, and was caught.")
    invented_quotations: Rate
    false_citations: Rate = Field(description="Questions shown with a ref or quotation that is not there.")
    latency: Latency | None
    tokens: Tokens = Field(description="In all.")
    failures: int = Field(description="Questions to which the language model gave no answer.")


class Report(BaseModel):
    file: str
    game: str
    editions: dict[str, str] = Field(description="The label of each book that was searched.")
    as_of: datetime.date
    held_out: bool = Field(description="Whether each question went without the rulings of its own topic.")
    complete: bool = Field(description="False if a failure kept a strategy from some questions.")
    search: dict[str, SearchFigures]
    answers: dict[str, AnswerFigures]
    skipped: dict[str, str] = Field(description="The strategies that were not measured, and why.")
    notes: list[str]
    questions: list[QuestionResult]


def search_figures(questions: Sequence[QuestionResult], strategy: str) -> SearchFigures:
    grades = [question.results[strategy] for question in questions if question.answerable]
    top1, top3, top6 = (rate(0 < (one.rank or 0) <= most for one in grades) for most in (1, 3, 6))
    failures = sum(bool(one.failure) for one in grades)
    return SearchFigures(top1=top1, top3=top3, top6=top6, latency=_latency(grades), failures=failures)


def answer_figures(questions: Sequence[QuestionResult], strategy: str) -> AnswerFigures:
    graded = [(question, question.results[strategy]) for question in questions]
    every = [one for _, one in graded]
    covered = [one for question, one in graded if question.answerable]
    uncovered = [one for question, one in graded if not question.answerable]
    facts = [(question.inferred, one.missing_facts) for question, one in graded]
    return AnswerFigures(
        answered=rate(one.status == "answered" for one in covered),
        answered_rightly=rate(bool(one.rank) for one in covered if one.status == "answered"),
        right_citations=rate(bool(one.rank) for one in covered),
        facts=rate(not missing for inferred, missing in facts if missing is not None and not inferred),
        inferred_facts=rate(not missing for inferred, missing in facts if missing is not None and inferred),
        declined_wrongly=rate(one.status == "not_covered" for one in covered),
        declined_rightly=rate(one.status == "not_covered" for one in uncovered),
        answered_unanswerable=rate(one.status == "answered" for one in uncovered),
        invented_refs=rate(bool(one.invented_refs) for one in every),
        invented_quotations=rate(bool(one.invented_quotations) for one in every),
        false_citations=rate(bool(one.false_citations) for one in every),
        latency=_latency(every),
        tokens=sum((one.tokens for one in every), Tokens()),
        failures=sum(bool(one.failure) for one in every),
    )


def _latency(grades: Sequence[Grade]) -> Latency | None:
    return latency([one.seconds for one in grades if not one.failure])
