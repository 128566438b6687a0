"""Erasing a person: `plan` works out what goes, and `register` and `files` remove it."""
