"""One object opens a league: its tournament file, its register, its results and its folder of submitted bots."""

from arena.league.opened import OpenLeague, open_league, open_results

__all__ = ["OpenLeague", "open_league", "open_results"]
