"""From a tournament file to stored games: the roster, the schedule, the workers and the store."""
