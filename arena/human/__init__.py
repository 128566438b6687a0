"""A person at the terminal, on the same referee as the bots."""
