"""Reads what was handed in, whether a file, a folder or an archive, into a Program. `snapshot` is the way in."""
