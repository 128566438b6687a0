"""`bots/submitted/`, which is a view of what plays and an inbox, and never the record.

`contents` says what lies there, `inbox` turns what people did there into facts, and `view` makes it show what plays.
"""
