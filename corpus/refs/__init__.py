"""From what people type or print ("Rule 7, Section IV", "§702.19b.") to the refs of one edition."""

from corpus.refs.index import RefIndex
from corpus.refs.lookup import RefEntry
from corpus.refs.mentions import Reference

__all__ = ["RefEntry", "RefIndex", "Reference"]
