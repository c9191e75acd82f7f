"""The writes. Each checks the role, changes rows, records history and announces, in one transaction."""
