"""Which section of one edition is which section of another, and how its wording changed."""

from corpus.matching.diff import Piece, word_diff
from corpus.matching.matcher import match_sections
from corpus.matching.tree import Item

__all__ = ["Item", "Piece", "match_sections", "word_diff"]
