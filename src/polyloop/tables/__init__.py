"""Reading and writing users' tables.

`files` turns a file into pages of a `Table`, `roles` decides which columns hold the polymers, and
`reading` parses them. `measurements` collects the rows that a model learns from, and `results`
adds computed columns to a table.

A *page* is a `Table` with some consecutive rows of a long file. A row's *number* is the one that
a spreadsheet shows, for messages. The *index* of a row or a column counts from 0 within a `Table`.
"""
