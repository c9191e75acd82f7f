"""The admin of what readers send in and ask, and of the sites that the assistant may read."""

from assistant.admin import evaluation, prepared, questions, reference_sites, submissions  # noqa: F401
