"""A whole site in one file that any later release, on either database, can restore."""
