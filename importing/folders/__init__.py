"""Corpus folders, each a whole game: rulekit's, our own exports, and those with a game.toml."""

from importing.folders.importing import import_folder, is_corpus_folder

__all__ = ["import_folder", "is_corpus_folder"]
