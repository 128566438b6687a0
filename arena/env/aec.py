"""The PettingZoo environment, in which the caller plays every seat."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from arena.env.array_rules import Array, require_playable
from arena.env.encoding import action_count, move_of
from arena.env.episode import RENDER_MODES, Episode, observation_box, require_render_mode
from arena.game import Rules
from arena.game.state import DEFAULT_RULES


def env(seats: int = 2, rules: Rules = DEFAULT_RULES, *, render_mode: str | None = None) -> AECEnv:
    """A PettingZoo AEC environment, whose agents are `player_0` and so on, by seat. An episode is a game."""
    return OrderEnforcingWrapper(TableEnv(seats, rules, render_mode))


class TableEnv(AECEnv):  # type: ignore[misc]
    metadata = {"name": "arena_liars_dice_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, seats: int, rules: Rules, render_mode: str | None) -> None:
        require_playable(seats, rules)
        require_render_mode(render_mode)
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._rules, self._rng = rules, np.random.default_rng()
        actions = action_count(seats, rules)
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(actions)
            self.observation_spaces[agent] = spaces.Dict(
                observation=observation_box(seats, rules), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode = Episode(len(self.possible_agents), self._rules, self._rng)
        self.agents = list(self.possible_agents)
        self.truncations = dict.fromkeys(self.agents, False)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._catch_up()

    def observe(self, agent: str) -> dict[str, Array]:
        observation, mask = self._episode.view(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def step(self, action: SupportsIndex) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._episode.game.move(move_of(action))
            self._catch_up()

    def _catch_up(self) -> None:
        """An agent is paid once, as its place is settled. It is then selected, and leaves before play goes on."""
        episode = self._episode
        seats = {agent: self.possible_agents.index(agent) for agent in self.agents}
        self.rewards = {agent: episode.reward(seat) for agent, seat in seats.items()}
        self.terminations = {agent: episode.state.places[seat] > 0 for agent, seat in seats.items()}
        self.infos = {agent: episode.info(seat) for agent, seat in seats.items()}
        self._accumulate_rewards()
        self.agent_selection: str = self.possible_agents[episode.state.turn]
        self._deads_step_first()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._episode.render(self.possible_agents, self.render_mode)

    def close(self) -> None:
        """It holds nothing to release."""
