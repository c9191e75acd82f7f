"""Books that were stored before they had a language get the one that their text is in."""

from django.db import migrations

from corpus.language import detect_language


def detect(apps, editor):
    Book, Section = apps.get_model("corpus", "Book"), apps.get_model("corpus", "Section")
    for book in Book.objects.filter(language="en"):
        sections = Section.objects.filter(edition__book=book).order_by("-edition_id", "order")
        if language := detect_language("\n".join(sections.values_list("text", flat=True)[:2000])):
            Book.objects.filter(pk=book.pk).update(language=language)
            # Otherwise, going back to an earlier version of the book would make it English.
            apps.get_model("corpus", "HistoricalBook").objects.filter(id=book.pk).update(language=language)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_outside_model")]

    operations = [migrations.RunPython(detect, migrations.RunPython.noop)]
