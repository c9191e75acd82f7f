"""The admin of what readers and agents send in, and of the sites that the assistant may read."""

from assistant.admin import evaluation, prepared, proposals, questions, reference_sites, submissions  # noqa: F401
