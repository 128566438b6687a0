"""Who is in the class: its lists, its invitations, and what `arena entrants` shows and changes."""
