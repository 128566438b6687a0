"""The live league: its routes, its entrants' tokens and uploads, and its play in the background."""
