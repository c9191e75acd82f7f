"""Why an import was refused, as it is stored and sent."""

from pydantic import BaseModel, Field

from corpus.errors import Remedy, RulesiteError
from corpus.models import Import


class Refusal(BaseModel):
    code: str = Field(description="unclear_kind, unrelated_book, label_taken, ambiguous_date, invalid, …")
    message: str
    remedies: list[Remedy] = Field([], description="Run it again with one's `options`, and what it `needs`.")


def refusal_for(error: RulesiteError) -> Refusal:
    return Refusal(code=error.code, message=str(error), remedies=error.remedies)


def refusal_of(record: Import) -> Refusal | None:
    return (
        Refusal.model_validate({"code": "error"} | record.refusal | {"message": record.error})
        if record.error
        else None
    )
