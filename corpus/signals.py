"""How the layers above learn of a change. Both signals are sent inside the change's transaction."""

from django.dispatch import Signal

# game: Game. kind: the model's name ("section", "edition", "lineage", "ruling", "erratum", "card", "term",
# "game", ...). ids: the rows that were added, changed or deleted.
# action: "added", "published", "deleted", ...
content_changed = Signal()

# game_id: int. Sent just before the game's rows go.
game_deleted = Signal()
