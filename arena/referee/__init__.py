"""Plays a block: asks seats for moves, applies the rules, and records what happened."""
