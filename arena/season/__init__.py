"""What an organiser does with the entrants' bots over a season."""
