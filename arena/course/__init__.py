"""The class around a league: its people, its course site, and its marks."""
