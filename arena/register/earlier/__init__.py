"""Brings what earlier releases kept of their entrants into the ledger.

`json_files` and `format_2` each read one release's files into the `records`, and `migration` turns those into facts.
"""
