"""The long work that staff order from a server: an import, an audit, a final, a playoff and a backup.

`ordering` starts a job, stops it and says how it stands, and `doing` is what the server's child process then does.
`imports`, `findings`, `finals` and `backups` hold what is particular to a kind, and `pieces` takes a large file in.
"""
