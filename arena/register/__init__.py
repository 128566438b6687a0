"""The one record of who is in a league, what they handed in, and what was decided about it.

- `ledger` says what the facts are and what follows from them. It is pure: it reads no file and no clock.
- `storage` keeps the facts and the files in `register.sqlite`, and holds all of that file's SQL.
- `change` adds facts, and `placing` has the decisions that several operations share.
- `folder` shows what plays in `bots/submitted/`, and takes in what is copied there.
- `earlier` turns what an earlier release kept into facts.
"""
