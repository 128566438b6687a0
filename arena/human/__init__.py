"""A person who plays on the same referee as the bots: what the terminal and the browser share."""
