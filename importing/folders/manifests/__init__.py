"""Folders of ordinary books and tables, which a game.toml ties together."""
