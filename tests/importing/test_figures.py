"""A file's figures and editors' figures, when a book is imported again."""

import pytest

from corpus.actions.figures import describe_figure, remove_figure
from corpus.actors import OPERATOR
from corpus.models import Edition, Section
from tests.importing.documents.readers.test_pictures import embedded
from tests.importing.scenes import BOOK, ingest, plan, section, undo
from tests.picturing import figure_on, png


def illustrated(*colours):
    pictures = "".join(f'![]({embedded(png(colour))} "{colour}")\n\n' for colour in colours)
    return BOOK.replace("1.2.", f"{pictures}1.2.")


def captions(edition=None):
    return [figure["caption"] for figure in section("1.1", edition).figures]


@pytest.mark.parametrize("reads_as_before", [True, False])
def test_reading_an_early_import_again_adds_its_figures_to_the_editors(game, reads_as_before):
    ingest("first.md", illustrated("red"))
    Edition.objects.update(reading=None)
    Section.objects.update(figures=[])
    if not reads_as_before:
        Section.objects.filter(ref="2.2").update(imported="another reading")
    figure_on(section("1.1"), caption="mine")

    report = ingest("first.md", illustrated("red"), read_again=True)

    assert captions() == ["mine", "red"]
    assert "figures" not in [field for _, _, field, *_ in plan(report, "conflict")]


def test_a_correction_and_its_undoing_change_only_the_files_figures(game):
    ingest("first.md", illustrated("red", "green", "black"))
    red, green, _ = (figure["picture"] for figure in section("1.1").figures)
    describe_figure(section("1.1"), red, by=OPERATOR, caption="The field", description="")
    remove_figure(section("1.1"), green, by=OPERATOR)
    figure_on(section("1.1"), caption="mine")

    report = ingest("fixed.md", illustrated("red", "green", "blue"), edition="first")
    assert (captions(), plan(report, "conflict")) == (["The field", "mine", "blue"], [])

    undo()
    assert captions() == ["The field", "black", "mine"]


def test_a_figure_that_an_editor_described_and_the_file_drops_is_a_conflict(game):
    ingest("first.md", illustrated("red"))
    describe_figure(
        section("1.1"), section("1.1").figures[0]["picture"], by=OPERATOR, caption="The field", description=""
    )

    report = ingest("fixed.md", illustrated("blue"), edition="first")

    assert captions() == ["The field", "blue"]
    assert [change[1:3] for change in plan(report, "conflict")] == [("1.1", "figures")]


def test_the_next_editions_file_brings_its_figures_and_the_editors_carry_over(game):
    ingest("first.md", illustrated("red"))
    figure_on(section("1.1"), caption="mine")

    ingest("second.md", illustrated("blue"))

    assert (captions("first"), captions("second")) == (["red", "mine"], ["mine", "blue"])
