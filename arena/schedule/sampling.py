"""Chooses a balanced, connected sample of tables, when every combination of bots would be too many."""

import itertools
from collections.abc import Sequence

import numpy as np

Table = tuple[int, ...]


def sample_tables(bots: int, seats: int, quota: int, earlier: Sequence[Table], seed: int) -> list[Table]:
    """Tables that give each bot at least `quota` matches. `quota` must be below the most that a bot can have.

    Tables that were chosen earlier come first, in their order, as long as they serve a purpose. So a new entrant only
    adds tables, and undoing a change brings back the very tables that were there before it.
    """
    sample = _Sample(bots, seats, np.random.default_rng(seed))
    for table in earlier:
        if sample.matches[list(table)].min() < quota or len(set(sample.group[list(table)])) > 1:
            sample.add(table)
    while sample.matches.min() < quota or sample.group.any():
        sample.add(sample.next_table())
    return list(sample.tables)


class _Sample:
    def __init__(self, bots: int, seats: int, generator: np.random.Generator) -> None:
        self.tables: dict[Table, None] = {}
        self.matches = np.zeros(bots, dtype=np.int64)
        self.group = np.arange(bots)  # the lowest bot that each is connected to
        self._meetings = np.zeros((bots, bots), dtype=np.int64)
        self._bots, self._seats, self._generator = bots, seats, generator

    def add(self, table: Table) -> None:
        members = list(table)
        self.tables[table] = None
        self.matches[members] += 1
        self._meetings[np.ix_(members, members)] += 1
        joined = self.group[members]
        if joined.min() != joined.max():
            self.group[np.isin(self.group, joined)] = joined.min()

    def next_table(self) -> Table:
        """Seat the bot with the fewest matches, then rivals who have few matches and have seldom met those seated."""
        luck = self._generator.random(self._bots)
        seated = [int(np.argmin(self.matches + luck))]
        while len(seated) < self._seats:
            # Of equals, one from another group is best: that connects the league without any extra table.
            already_linked = np.isin(self.group, self.group[seated])
            familiarity = self._meetings[seated].sum(axis=0)
            cost = self.matches + (familiarity / (familiarity.max() + 1) + already_linked + luck / 1000) / 2.1
            if len(seated) == 1 and self.group.any():
                cost[already_linked] = np.inf
            cost[seated] = np.inf
            seated.append(int(np.argmin(cost)))
        table = tuple(sorted(seated))
        return table if table not in self.tables else self._any_new_table(seated[0], np.argsort(self.matches + luck))

    def _any_new_table(self, first: int, neediest: Sequence[int] | np.ndarray) -> Table:
        rivals = itertools.combinations([int(bot) for bot in neediest if bot != first], self._seats - 1)
        return next(table for each in rivals if (table := tuple(sorted((first, *each)))) not in self.tables)
