"""Keeps score of search against the policy. Search stops paying when it misreads a rival, or is read in turn."""

FADE = 0.97  # for each game, so that search is tried again some time after it failed
ALLOWANCE = 1.5  # the wins by which search may trail, since it is usually far ahead and luck evens out slowly
PRIOR_GAMES = 8


class Record:
    def __init__(self, seats: int) -> None:
        self._expected = 1.5 / (seats + 0.5)  # the policy's win rate, were it half as strong again as each rival
        self._policy_games = self._policy_wins = self._search_games = self._search_wins = 0.0

    @property
    def search_pays(self) -> bool:
        policy_rate = (self._policy_wins + PRIOR_GAMES * self._expected) / (self._policy_games + PRIOR_GAMES)
        return self._search_wins + ALLOWANCE > policy_rate * self._search_games

    def add_game(self, searched: bool, won: bool) -> None:
        self._search_games = FADE * self._search_games + searched
        self._search_wins = FADE * self._search_wins + (searched and won)
        self._policy_games = FADE * self._policy_games + (not searched)
        self._policy_wins = FADE * self._policy_wins + (not searched and won)
