"""Play that assumes nothing about the rivals: a solved book for two players, and a network for the rest."""
