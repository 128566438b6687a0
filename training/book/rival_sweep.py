"""Improves the rival's strategy against the book's."""

import numpy as np

from training.book.game import Game
from training.book.regrets import (
    NEVER,
    TINY,
    ZERO,
    Scratch,
    add_up,
    call_values,
    called_values,
    compiled,
    ending_faces,
    own_scale,
    rival_scale,
    updated,
)
from training.book.tree import Branches, Pages


def improve_rival(
    game: Game, pages: Pages, branches: Branches, scratch: Scratch, fade: np.float32, weight: np.float32
) -> None:
    """Also adds the book's present strategy to its sums."""
    _follow_the_book(game, pages, branches, scratch, weight)
    _update_regrets(game, pages, branches, scratch, fade, weight)


@compiled
def _follow_the_book(game: Game, pages: Pages, branches: Branches, scratch: Scratch, weight: np.float32) -> None:
    """From the first page down: the chance that each hand of the book makes each raise, and what its calls pay."""
    own, rival = len(game.own_chance), len(game.rival_chance)
    own_counts, rival_counts = branches.leaf_regret.shape[2], branches.option_regret.shape[2]
    share, calling = np.empty(own, np.float32), np.empty(own, np.float32)
    calls, called = np.empty((2, own_counts), np.float32), np.empty(rival_counts, np.float32)
    for page in range(len(pages.parent)):
        parent, edges = pages.parent[page], range(scratch.first[page], scratch.first[page + 1])
        if page and not scratch.is_reached[parent]:
            scratch.is_reached[scratch.first[page] : scratch.first[page + 1]] = False
            continue
        own_scale(pages, branches, scratch, page, share)
        reach = scratch.own_reach[parent] if page else game.own_chance
        for hand in range(own):
            share[hand] *= reach[hand]
        for branch in edges:
            whole = ZERO
            for hand in range(own):
                chance = share[hand] * (branches.regret[branch, hand] + TINY)
                chance = chance if chance > NEVER else ZERO
                scratch.own_reach[branch, hand] = chance
                branches.sum[branch, hand] += weight * chance
                whole += chance
            scratch.is_reached[branch] = whole > 0
        if page:
            face = game.face[pages.standing[page]]
            counting = scratch.counting[parent]
            for call in range(2):
                for hand in range(own):
                    calling[hand] = share[hand] * (pages.call_regret[page, call, hand] + TINY)
                    pages.call_sum[page, call, hand] += weight * calling[hand]
                add_up(calling, game.own_held[counting, face], calls[call])
            called[:] = 0
            called_values(game, game.own_spot_on, pages.standing[page], calls, called)
            for hand in range(rival):
                scratch.rival_value[page, hand] = called[game.rival_held[counting, face, hand]]


@compiled
def _update_regrets(
    game: Game, pages: Pages, branches: Branches, scratch: Scratch, fade: np.float32, weight: np.float32
) -> None:
    """From the last branch up: what each of the rival's moves is worth."""
    rival, bids = len(game.rival_chance), len(game.face)
    own_counts, rival_counts = branches.leaf_regret.shape[2], branches.option_regret.shape[2]
    calls = np.empty((2, own_counts), np.float32)
    faces, options = np.empty(bids + 2, np.int64), np.empty((bids + 2, rival_counts), np.float32)
    odds, by_face = np.empty((6, rival_counts), np.float32), np.empty((6, rival_counts), np.float32)
    ending, scale, value = np.empty((6, rival), np.float32), np.empty(rival, np.float32), np.empty(rival, np.float32)
    for branch in range(len(branches.bid) - 1, -1, -1):
        mass = scratch.own_mass[branch]
        if not scratch.is_reached[branch]:
            mass[:] = 0
            continue
        counting = scratch.counting[branch]
        own_held, rival_held = game.own_held[counting], game.rival_held[counting]
        ending_faces(game, branches, branch, faces, odds)
        for face in range(6):
            if odds[face, 0] > 0:
                add_up(scratch.own_reach[branch], own_held[face], mass[face])
        if branches.bid[branch] >= 0:
            call_values(game, game.rival_spot_on, branches.bid[branch], mass[faces[bids]], options[bids:])
        by_face[:] = 0
        for option in range(bids + 2):
            face = faces[option]
            if face < 0:
                continue
            if option < bids:
                for held in range(own_counts):
                    challenge = branches.leaf_regret[branch, option, held, 0] + TINY
                    spot_on = branches.leaf_regret[branch, option, held, 1] + TINY
                    calls[0, held] = mass[face, held] * (challenge / (challenge + spot_on))
                    calls[1, held] = mass[face, held] - calls[0, held]
                    branches.leaf_sum[branch, option, held, 0] += weight * calls[0, held]
                    branches.leaf_sum[branch, option, held, 1] += weight * calls[1, held]
                options[option] = 0
                called_values(game, game.own_spot_on, option, calls, options[option])
            for held in range(rival_counts):
                chance = (branches.option_regret[branch, option, held] + TINY) / odds[face, held]
                by_face[face, held] += chance * options[option, held]
        for option in range(bids + 2):
            face = faces[option]
            if face >= 0:
                for held in range(rival_counts):
                    regret, gain = (
                        branches.option_regret[branch, option, held],
                        options[option, held] - by_face[face, held],
                    )
                    branches.option_regret[branch, option, held] = updated(regret, fade, gain)

        rival_scale(pages, branches, branch, odds, scale)
        value[:] = 0
        for face in range(6):
            if odds[face, 0] > 0:
                for hand in range(rival):
                    ending[face, hand] = by_face[face, rival_held[face, hand]]
                for hand in range(rival):
                    value[hand] += scale[hand] * (branches.face_regret[branch, face, hand] + TINY) * ending[face, hand]
        for child in branches.child[branch]:
            if child >= 0:
                for hand in range(rival):
                    value[hand] += (
                        scale[hand] * (pages.rival_regret[child, hand] + TINY) * scratch.rival_value[child, hand]
                    )
        for face in range(6):
            if odds[face, 0] > 0:
                for hand in range(rival):
                    regret, gain = branches.face_regret[branch, face, hand], ending[face, hand] - value[hand]
                    branches.face_regret[branch, face, hand] = updated(regret, fade, gain)
        for child in branches.child[branch]:
            if child >= 0:
                for hand in range(rival):
                    regret, gain = pages.rival_regret[child, hand], scratch.rival_value[child, hand] - value[hand]
                    pages.rival_regret[child, hand] = updated(regret, fade, gain)
        page = branches.page[branch]
        for hand in range(rival):
            scratch.rival_value[page, hand] += value[hand]
