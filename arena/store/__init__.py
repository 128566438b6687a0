"""What is kept of a league's games, and how it is read back and checked."""
