"""Adding, describing, moving and removing a section's figures. Each takes it at the version that was seen."""

from django.db import transaction

from corpus.actions.items import InvalidItem, begin_edit, save_item
from corpus.actors import Actor
from corpus.errors import Conflict
from corpus.models import Section
from corpus.pictures import Encoded, keep_pictures
from corpus.printed import Figure

MAX_FIGURES = 50  # that an editor may give one section


@transaction.atomic
def add_figure(
    section: Section, picture: Encoded, *, by: Actor, caption: str = "", description: str = ""
) -> None:
    begin_edit(section, by=by)
    if any(figure["picture"] == picture.digest for figure in section.figures):
        raise InvalidItem({"file": ["This section has that picture already."]})
    if len(section.figures) >= MAX_FIGURES:
        raise InvalidItem({"file": [f"A section may have {MAX_FIGURES} figures. Remove one first."]})
    keep_pictures(section.owning_game, [picture])
    added = Figure(picture=picture.digest, caption=caption, description=description, page=None)
    section.figures = [*section.figures, added]
    save_item(section, by=by, reason="Added a figure")


@transaction.atomic
def describe_figure(section: Section, digest: str, *, by: Actor, caption: str, description: str) -> None:
    old = _figure(section, digest, by)
    new = Figure(picture=digest, caption=caption, description=description, page=old["page"])
    section.figures = [new if figure is old else figure for figure in section.figures]
    save_item(section, by=by, reason="Described a figure")


@transaction.atomic
def remove_figure(section: Section, digest: str, *, by: Actor, reason: str = "Removed a figure") -> Figure:
    """Its picture is kept for the history, and is no longer served."""
    removed = _figure(section, digest, by)
    section.figures = [figure for figure in section.figures if figure is not removed]
    save_item(section, by=by, reason=reason)
    return removed


@transaction.atomic
def move_figure(section: Section, digest: str, ref: str, *, by: Actor) -> None:
    """To another section of the same edition."""
    moved = remove_figure(section, digest, by=by, reason=f"Moved a figure to {ref}")
    target = section.edition.sections.get(ref=ref)
    if all(figure["picture"] != digest for figure in target.figures):
        target.figures = [*target.figures, moved]
        save_item(target, by=by, reason=f"Moved a figure from {section.ref}")


def _figure(section: Section, digest: str, by: Actor) -> Figure:
    begin_edit(section, by=by)
    for figure in section.figures:
        if figure["picture"] == digest:
            return figure
    raise Conflict("This section no longer has that figure.")
