"""Cards, terms, errata, legality and rulings from spreadsheets, JSON and FAQ documents.

A file becomes tables (`files`), each table is recognised (`columns`) and parsed into records
(`parsing`), and `planning` merges those with the game. `lists` finds the source that a file continues.
"""
