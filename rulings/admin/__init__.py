"""The admin of rulings and errata, and the review queue."""

from rulings.admin import errata, related, rulings  # noqa: F401
