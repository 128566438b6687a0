"""Finds the habits that cost a bot most, and what its bids give away. Start reading at `review`."""
