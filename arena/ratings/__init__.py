"""Elo ratings, their intervals and the sequential test: numbers in, numbers out."""
