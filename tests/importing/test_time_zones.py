"""A moment's day is the one in the site's time zone."""

from datetime import UTC, date, datetime

from corpus.models import Edition
from importing.editions.dating import older_than


def test_the_day_that_an_undated_edition_was_published_is_not_taken_for_its_date(settings):
    settings.TIME_ZONE = "Pacific/Auckland"
    evening = datetime(2025, 6, 1, 20, tzinfo=UTC)
    undated = Edition(label="Current", published_at=evening, effective_date=date(2025, 6, 2))
    dated = Edition(label="Current", published_at=evening, effective_date=date(2025, 6, 1))

    assert older_than("Rules 2024", "", undated) == ""
    assert "says 2024, which is before" in older_than("Rules 2024", "", dated)
