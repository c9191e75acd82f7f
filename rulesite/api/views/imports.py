import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from rest_framework.parsers import MultiPartParser

from assistant.editing.imports import MOST_CHANGES, ImportState, describe_import, find_import
from assistant.storable import storable
from corpus.access import require
from corpus.actions.editions import publish_edition, unpublish_edition
from corpus.errors import NotFound
from corpus.models import Edition, Role
from corpus.naming import find_game, matching_book, matching_editions
from importing.limits import check_size
from importing.options import Kind, Options, Upload
from importing.queueing import queue_import
from importing.report import Change
from importing.tables.options import parse_mapping
from importing.undo import plan_undo, undo_import
from rulesite.api.operations import Endpoint, operation
from rulesite.api.parsing import JsonParser
from rulesite.api.queries import Query


class NewImport(BaseModel):
    """The flags of `ingest`. Send JSON with a `url`, or a multipart form with one `file` or several."""

    model_config = ConfigDict(extra="forbid")

    url: str = Field("", max_length=2000)
    sha256: str = ""
    book: str = ""
    book_kind: Literal["core", "expansion", "tournament"] | None = None
    edition: str = ""
    effective: datetime.date | None = None
    kind: Kind | None = None
    draft: bool = Field(False, description="A contributor can import drafts only.")
    dry_run: bool = False
    overwrite: bool = False
    map: str = Field("", description="FIELD=COLUMN pairs, between commas. A remedy calls it `mapping`.")
    official: bool | None = None
    format: str = ""
    whole_list: bool | None = Field(None, description="Whether a ban list lifts what it leaves out.")
    date_order: Literal["dmy", "mdy"] | None = None
    language: str = Field("", max_length=12)
    visibility: Literal["public", "unlisted", "members"] | None = Field(None, description="Of a new game.")
    publish: bool = Field(False, description="Publish what would be kept as a draft.")
    watch: bool = Field(False, description="Look at the `url` again daily.")
    source: str = Field("", description="The key of the source that it continues, or `new`.")
    plan: str = Field(
        "", description="From a dry run. If the plan is no longer that one, this is a dry run too."
    )


class PlanPage(Query):
    offset: int = Field(0, ge=0, description=f"Of the first change to give. A reply has {MOST_CHANGES:,}.")


class Undoing(BaseModel):
    discard_changes: bool = Field(False, description="Undo it even if its items have been changed since.")
    keep_changes: bool = Field(False, description="Undo the rest, and leave what editors have changed since.")
    dry_run: bool = Field(False, description="Only show what undoing it would do.")


class Undone(ImportState):
    changes: list[Change] = Field(description="What undoing it does.")


class Publication(BaseModel):
    published: bool = Field(description="False makes it a draft again.")
    effective: datetime.date | None = Field(None, description="By default its own date, or else today.")
    reason: str = Field("", max_length=1000)


class EditionStatus(BaseModel):
    book: str
    label: str
    published: bool
    effective_date: datetime.date | None


def _form_schema() -> dict[str, Any]:
    schema = NewImport.model_json_schema()
    schema["properties"]["file"] = {"type": "array", "items": {"type": "string", "format": "binary"}}
    return schema


class Imports(Endpoint):
    parser_classes = [JsonParser, MultiPartParser]

    @operation(
        "add_import",
        token=True,
        status=202,
        request={"application/json": NewImport, "multipart/form-data": _form_schema()},
    )
    def post(self, game: str) -> ImportState:
        """Queue an import

        Several documents are the chapters of one book. Poll `/api/v1/imports/{id}` for its progress.
        """
        request, files = self.request, []
        given = (
            storable(request.POST.dict()) if request.content_type.startswith("multipart/") else request.data
        )
        body = NewImport.model_validate(given)
        for file in request.FILES.getlist("file"):
            check_size(file.name, file.size)
            files.append(Upload(file.name, file.read()))
        mapping = parse_mapping([body.map] if body.map else [])
        options = Options(game=game, mapping=mapping, **body.model_dump(exclude={"url", "map"}))
        return describe_import(queue_import(options, by=request.user, files=files, url=body.url))


class Import(Endpoint):
    @operation("get_import", token=True)
    def get(self, query: PlanPage, id: int) -> ImportState:
        """An import's progress, and then its report or its error"""
        return describe_import(find_import(id, self.request.user), query.offset)


class Undo(Endpoint):
    @operation("undo_import", token=True)
    def post(self, body: Undoing, id: int) -> Undone:
        """Take an import back"""
        user, discard = self.request.user, body.discard_changes
        record = find_import(id, user)
        if body.dry_run:
            changes = plan_undo(record, by=user, discard_changes=discard)
        else:
            changes = undo_import(record, by=user, discard_changes=discard, keep_changes=body.keep_changes)
        return Undone(**dict(describe_import(record)), changes=changes)


class EditionPublication(Endpoint):
    @operation("publish_edition", token=True)
    def patch(self, body: Publication, game: str, book: str, edition: str) -> EditionStatus:
        """Publish, date or unpublish an edition"""
        user, owner = self.request.user, find_game(game, self.request.user)
        require(user, Role.EDITOR, owner)
        found = matching_editions(
            Edition.objects.filter(book=matching_book(owner.books.all(), book)), edition
        )
        if not found:
            raise NotFound(f"{owner.name} has no edition “{edition[:80]}” of a book “{book[:80]}”.")
        if body.published:
            saved = publish_edition(found[0], by=user, effective=body.effective, reason=body.reason)
        else:
            saved = unpublish_edition(found[0], by=user, reason=body.reason)
        return EditionStatus(
            book=saved.book.slug,
            label=saved.label,
            published=saved.is_public,
            effective_date=saved.effective_date,
        )
