import numpy as np

from arena.ratings.tally import Tally, tally_block


def tally_matches(matches):
    """Stacked tallies, from the places in each block of each match."""
    return stack_matches([map(tally_block, blocks) for blocks in matches])


def stack_matches(matches):
    """Stacked tallies, from the tally of each block of each match."""
    sums = [map(sum, zip(*blocks, strict=True)) for blocks in matches]
    return Tally(*map(np.array, zip(*sums, strict=True)))
