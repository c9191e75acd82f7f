"""The admin of games, books and their content. `scoped` and `items` hold the bases that the others share."""

from corpus.admin import (  # noqa: F401
    books,
    cards,
    games,
    jobs,
    legality,
    members,
    rules,
    sections,
    symbols,
    terms,
    tokens,
)
