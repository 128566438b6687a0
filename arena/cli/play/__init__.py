"""A person at the terminal, who plays bots or takes the tutorial."""
