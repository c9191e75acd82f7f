"""Pictures for tests: a small printed book with figures and icons, and those of cards."""

import io
import math
from datetime import timedelta

from django.db.models import F
from PIL import Image, ImageColor

from corpus import fetching_pictures
from corpus.actions.card_pictures import upload_picture
from corpus.actions.figures import add_figure
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Job, PictureAddress, Section, SourceFile, Symbol
from corpus.pictures import encode, keep_pictures
from tests.making import publish
from tests.pdf_making import HEIGHT, WIDTH, draw_pdf, put

COLOURS = ("red", "green", "blue", "yellow")
ICON = "[icon-1a2b3c]"
SAILING = "Ships sail at dawn. They return at dusk."


def png(colour="teal", size=(300, 200)):
    Image.new("RGB", size, colour).save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def printed_edition(book, last="Rest in port.", **options):
    """Each rule is one line of a PDF, 72 points from its left edge and 100 below the one before."""
    rules = {"1": ("Sailing", ""), "1.1": SAILING, "1.2": last}
    edition = publish(book, "2025", rules, **options)
    lines = ["Sailing", SAILING, last]
    pdf = draw_pdf(lambda canvas: [put(canvas, line, 72, 100 * n) for n, line in enumerate(lines, 1)])
    edition.source, edition.source_name = SourceFile.objects.keep(pdf), "rules.pdf"
    edition.save()
    for n, ref in enumerate(rules, 1):
        down = {"top": (100 * n - 10) / HEIGHT, "bottom": (100 * n + 4) / HEIGHT}
        box = {"page": 1, "left": 72 / WIDTH, "right": 260 / WIDTH, **down}
        edition.sections.filter(ref=ref).update(page=1, boxes=[box])
    edition.touch()
    return edition


def doubt(edition, *refs):
    edition.sections.filter(ref__in=refs).update(doubts=["words may be missing"])
    edition.touch()


def figure_on(section, colour="teal", **words):
    """Returns its digest."""
    picture = encode(opened(png(colour)))
    add_figure(Section.objects.get(pk=section.pk), picture, by=OPERATOR, **words)
    return picture.digest


def picture_on(card, colour="maroon"):
    """Returns its digest."""
    card.refresh_from_db()
    upload_picture(card, encode(opened(png(colour, (500, 700)))), by=OPERATOR)
    return card.picture


def add_icon(game):
    picture = encode(opened(png("gold", (32, 32))))
    keep_pictures(game, [picture])
    return Symbol.objects.create(game=game, code=ICON, picture=picture.digest)


def shown(game):
    """By each card's id, the colour of the picture that readers see, or None."""
    colours = {}
    for card in game.cards.all():
        colours[card.code] = None
        if card.shown_picture:
            pixel = opened(bytes(game.pictures.get(digest=card.shown_picture).data)).getpixel((0, 0))
            colours[card.code] = min(COLOURS, key=lambda name: math.dist(ImageColor.getrgb(name), pixel))
    return colours


def run_fetches(hours_later=0):
    """As the server's background thread would."""
    if hours_later:
        for model in (Job, PictureAddress):
            model.objects.update(due_at=F("due_at") - timedelta(hours=hours_later))
    assert drain(Job.objects.filter(name=fetching_pictures.FETCH)) == []
