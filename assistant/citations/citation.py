"""A piece of the text in force, with where it is from."""

import datetime
from typing import Literal

from pydantic import BaseModel, Field, field_serializer

from assistant.lookups.figures import Figure
from assistant.lookups.links import with_words_marked

Kind = Literal["section", "ruling", "erratum", "card", "term", "legality", "patch_note", "page", "tool"]


class Highlight(BaseModel):
    """The words that decide the question: `quote[start:end]` of the citation that holds them."""

    start: int
    end: int
    ref: str | None = Field(default=None, description="The rule that they are in.")


class Citation(BaseModel):
    kind: Kind = Field(description="page: a reference site's. tool: what one of the site's own tools gave.")
    id: str | None = Field(default=None, description="Of anything but a section.")
    ref: str | None = Field(default=None, description="The rule that it shows first, or that it concerns.")
    refs: list[str] = Field(default=[], description="Every section whose text it shows.")
    trail: list[str] = Field(default=[], description="Its ancestors' refs, from the top.")
    book: str | None = None
    book_name: str | None = None
    book_kind: str | None = Field(default=None, description="core, expansion or tournament.")
    edition: str | None = None
    page: int | None = None
    title: str = Field(default="", description="A heading, a name, or a ruling's question.")
    label: str = Field(description="What to call it: its book and number, or its kind and authority.")
    tag: str = Field(description="How the answer's text refers to it, brackets included.")
    quote: str = Field(description="The text in force, word for word.")
    part_of: str | None = Field(
        default=None, description="The rule's ref, if the quote leaves some of it out."
    )
    highlight: Highlight | None = None
    note: str = Field(default="", description="What to show beside it, such as that an erratum changed it.")
    url: str = ""
    authority: Literal["official", "community"] | None = None
    source_name: str = Field(default="", description="Whom to credit.")
    source_url: str = ""
    date: datetime.date | None = None
    outside: bool = Field(default=False, description="It is not from the game's rules or rulings.")
    image_url: str | None = Field(default=None, description="Of a card's picture.")
    figures: list[Figure] = []
    excerpt_url: str | None = Field(
        default=None, description="Of a picture of it, cut from the PDF's page, with the highlight marked."
    )
    excerpt_note: str = Field(default="", description="Says so if the printed words have been changed since.")
    doubtful: bool = Field(default=False, description="It may have been misread, and awaits proofreading.")

    @property
    def marked_words(self) -> str:
        return self.quote[self.highlight.start : self.highlight.end] if self.highlight else ""

    @property
    def marked_excerpt_url(self) -> str | None:
        if not (self.excerpt_url and self.highlight):
            return self.excerpt_url
        return with_words_marked(self.excerpt_url, self.marked_words)

    # The highlight is chosen after the citation is made.
    @field_serializer("excerpt_url")
    def _with_highlight(self, _url: str | None) -> str | None:
        return self.marked_excerpt_url
