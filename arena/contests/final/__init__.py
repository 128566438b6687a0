"""A final: the games on which the grades rest for good. `play` is the way in."""
