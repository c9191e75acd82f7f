"""What answers and tools rest on: a citation, and how one is made for each kind of thing."""

from assistant.citations.citation import Citation, Highlight

__all__ = ["Citation", "Highlight"]
