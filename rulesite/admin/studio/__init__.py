"""Where books come in: importing files, and mending, writing, comparing and publishing editions."""

from rulesite.admin.studio import editions, imports, sources  # noqa: F401
