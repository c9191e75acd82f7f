"""The query parameters that endpoints share."""

import datetime
from typing import Annotated, Any, get_origin

from django.http import QueryDict
from pydantic import BaseModel, BeforeValidator, Field

from assistant.lookups.paging import Window
from corpus.dates import parse_day

MAX_LIMIT = 200

Day = Annotated[
    datetime.date | None,
    BeforeValidator(lambda value: parse_day(str(value), "as_of") if value else None),
    Field(description="Read what is in force on this day. By default, today."),
]


class Query(BaseModel):
    as_of: Day = None

    @classmethod
    def given_in(cls, parameters: QueryDict) -> dict[str, Any]:
        """An empty parameter counts as left out. A list may be repeated, or written with commas."""
        given: dict[str, Any] = {}
        for name, field in cls.model_fields.items():
            key = field.alias or name
            values = [value for value in parameters.getlist(key) if value.strip()]
            if values and get_origin(field.annotation) is list:
                given[key] = [item.strip() for value in values for item in value.split(",") if item.strip()]
            elif values:
                given[key] = values[-1]
        return given


class BookQuery(Query):
    book: str | None = Field(None, description="Only this book, by slug or name.")


class Paged(Query):
    limit: int = Field(50, ge=1, description=f"How many to return. At most {MAX_LIMIT} are.")
    offset: int = Field(0, ge=0, le=10**9, description="How many to skip.")

    @property
    def window(self) -> Window:
        return Window(self.offset, min(self.limit, MAX_LIMIT))


class CardQuery(Paged, BookQuery):
    card: str | None = Field(None, description="A card's id or name. A name that several share gives a 409.")


class SectionQuery(Paged, BookQuery):
    section: str | None = Field(None, description="A ref. Its descendants are included.")


class AboutQuery(CardQuery, SectionQuery):
    pass
