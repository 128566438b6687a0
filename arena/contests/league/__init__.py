"""Brings a league's results up to date, and works out its standings."""
