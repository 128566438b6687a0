"""Trains the champion's network by self-play."""
