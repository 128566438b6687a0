"""Improves the book's strategy against the rival's."""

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


def improve_book(
    game: Game, pages: Pages, branches: Branches, scratch: Scratch, fade: np.float32, weight: np.float32
) -> None:
    """Also adds to each leaf's losses."""
    _follow_the_rival(game, pages, branches, scratch, fade, weight)
    _update_regrets(game, pages, branches, scratch, fade)


@compiled
def _follow_the_rival(
    game: Game, pages: Pages, branches: Branches, scratch: Scratch, fade: np.float32, weight: np.float32
) -> None:
    """From the first branch down: the chance that each hand of the rival makes each move, and what the leaves pay."""
    own, rival, bids = len(game.own_chance), len(game.rival_chance), len(game.face)
    own_counts, rival_counts = branches.leaf_regret.shape[2], branches.option_regret.shape[2]
    faces, odds = np.empty(bids + 2, np.int64), np.empty((6, rival_counts), np.float32)
    scale, slip, picking = np.empty(rival, np.float32), np.empty(rival, np.float32), np.empty(rival, np.float32)
    meant, slipped = np.empty((6, rival_counts), np.float32), np.empty((6, rival_counts), np.float32)
    options, calls = np.empty((bids + 2, rival_counts), np.float32), np.empty((2, own_counts), np.float32)
    by_face = np.empty((6, own_counts), np.float32)
    scratch.rival_reach[0] = game.rival_chance
    for branch in range(len(branches.bid)):
        reach, standing = scratch.rival_reach[branches.page[branch]], branches.bid[branch]
        counting = scratch.counting[branch]
        own_held, rival_held = game.own_held[counting], game.rival_held[counting]
        natural, natural_scale = game.natural[counting, standing + 1], game.natural_scale[counting, standing + 1]
        ending_faces(game, branches, branch, faces, odds)
        rival_scale(pages, branches, branch, odds, scale)
        for hand in range(rival):
            scale[hand] *= np.float32(1 - game.slips) * reach[hand]
            slip[hand] = reach[hand] * natural_scale[hand]
        for bid in range(bids):
            child = branches.child[branch, bid]
            if child >= 0:
                for hand in range(rival):
                    chance = scale[hand] * (pages.rival_regret[child, hand] + TINY)
                    chance += slip[hand] * natural[bid, rival_held[game.face[bid], hand]]
                    scratch.rival_reach[child, hand] = chance if chance > NEVER**1.5 else ZERO
        for face in range(6):
            if odds[face, 0] > 0:
                for hand in range(rival):
                    picking[hand] = scale[hand] * (branches.face_regret[branch, face, hand] + TINY)
                add_up(picking, rival_held[face], meant[face])
                add_up(slip, rival_held[face], slipped[face])
        by_face[:] = 0
        for option in range(bids + 2):
            face = faces[option]
            if face < 0:
                continue
            whole = ZERO
            for held in range(rival_counts):
                chance = (branches.option_regret[branch, option, held] + TINY) / odds[face, held]
                options[option, held] = meant[face, held] * chance + slipped[face, held] * natural[option, held]
                options[option, held] += branches.sparring[branch, option, held]
                whole += options[option, held]
            if option < bids:
                call_values(game, game.own_spot_on, option, options[option], calls)
                for held in range(own_counts):
                    challenge, spot_on = branches.leaf_regret[branch, option, held]
                    chance = (challenge + TINY) / (challenge + spot_on + 2 * TINY)
                    worth = chance * calls[0, held] + (1 - chance) * calls[1, held]
                    by_face[face, held] += worth
                    branches.leaf_regret[branch, option, held, 0] = updated(challenge, fade, calls[0, held] - worth)
                    branches.leaf_regret[branch, option, held, 1] = updated(spot_on, fade, calls[1, held] - worth)
                    branches.leaf_loss[branch, option] += (
                        weight * scratch.own_mass[branch, face, held] * (whole - worth)
                    )
        if standing >= 0:
            called_values(game, game.rival_spot_on, standing, options[bids:], by_face[faces[bids]])
        scratch.own_value[branch] = 0
        for face in range(6):
            if odds[face, 0] > 0:
                for hand in range(own):
                    scratch.own_value[branch, hand] += by_face[face, own_held[face, hand]]


@compiled
def _update_regrets(game: Game, pages: Pages, branches: Branches, scratch: Scratch, fade: np.float32) -> None:
    """From the last page up: what each of the book's moves is worth."""
    own, bidder = len(game.own_chance), np.empty(branches.option_regret.shape[2], np.float32)
    calls = np.empty((2, branches.leaf_regret.shape[2]), np.float32)
    share, value, calling = np.empty(own, np.float32), np.empty(own, np.float32), np.empty((2, own), np.float32)
    for page in range(len(pages.parent) - 1, -1, -1):
        edges, standing = range(scratch.first[page], scratch.first[page + 1]), pages.standing[page]
        own_scale(pages, branches, scratch, page, share)
        value[:] = 0
        for branch in edges:
            for hand in range(own):
                value[hand] += share[hand] * (branches.regret[branch, hand] + TINY) * scratch.own_value[branch, hand]
        if page:
            face = game.face[standing]
            counting = scratch.counting[pages.parent[page]]
            add_up(scratch.rival_reach[page], game.rival_held[counting, face], bidder)
            bidder += branches.sparring[pages.parent[page], standing]
            call_values(game, game.own_spot_on, standing, bidder, calls)
            for call in range(2):
                for hand in range(own):
                    calling[call, hand] = calls[call, game.own_held[counting, face, hand]]
                    value[hand] += share[hand] * (pages.call_regret[page, call, hand] + TINY) * calling[call, hand]
            for call in range(2):
                for hand in range(own):
                    gain = calling[call, hand] - value[hand]
                    pages.call_regret[page, call, hand] = updated(pages.call_regret[page, call, hand], fade, gain)
            for hand in range(own):
                scratch.own_value[pages.parent[page], hand] += value[hand]
        for branch in edges:
            for hand in range(own):
                gain = scratch.own_value[branch, hand] - value[hand]
                branches.regret[branch, hand] = updated(branches.regret[branch, hand], fade, gain)
