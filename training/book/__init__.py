"""Solves rounds between two players, for the champion's book."""
