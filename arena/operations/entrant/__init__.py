"""What somebody with a token can ask of a league. Each operation takes the id of the person who asks."""
