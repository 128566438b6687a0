"""A knockout among a league's best bots. What is stored of it, and how its bracket is read, is in `arena.store`."""
