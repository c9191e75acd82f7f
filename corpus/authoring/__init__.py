"""Books written in Markdown.

`blocks` cuts a manuscript into rules, `numbering` numbers them and `compiling` makes them rows.
`decompiling` goes the other way, so that any edition can be edited as Markdown.
"""
