"""The one queue of long work: checks, tries, imports, audits, finals, playoffs, backups and feedback.

It is kept in the register, so it survives a restart, and the command line and the server share it. `tasks` says what
each kind of job does, `queue` adds, claims and ends jobs, `runner` does them several at a time, and `child` does one in
a process of its own. For staff, `progress` follows a long job, and `accounts` keeps what came of it.
"""
