"""The contests that are played and stored: the league, a final and a playoff."""
