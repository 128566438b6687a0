"""The organiser's console. Each module has the pages and the actions of one part of a term.

A page reads, and an action calls one operation. Neither has any logic of its own about marks, teams or lateness.
"""
