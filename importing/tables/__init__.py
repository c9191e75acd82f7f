"""Cards, terms, errata, legality and rulings from spreadsheets, JSON and FAQ documents.

A file becomes tables (`files`), each table is recognised (`columns`) and parsed into records
(`parsing`), and `storing` writes the records. `importing` and `faq` run those steps for an import.
"""
