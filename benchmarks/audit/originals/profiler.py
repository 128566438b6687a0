"""Learns back: tallies what a rival held when it bid, and how often each kind of bid of its own has paid."""

from collections import Counter, defaultdict

from arena.sdk import CHALLENGE, SPOT_ON, Bid, Hello, Move, Reveal, Turn, count_matches, run

PRIOR = 3  # the weight of the plain odds, in observations

table: list[Hello] = []
# By a rival's seat, its dice and the quantity that it bid: how often it held each number of matches.
shown: defaultdict[tuple[int, int, int], Counter[int]] = defaultdict(Counter)
# By the kind of an own bid: how often the round was then survived, and lost.
survived: defaultdict[tuple[int, int], Counter[bool]] = defaultdict(Counter)
kinds_bid: list[tuple[int, int]] = []


def on_hello(hello: Hello) -> None:
    table.append(hello)


def on_reveal(reveal: Reveal) -> None:
    for seat, quantity, face in reveal.bids:
        hand = reveal.hands[seat]
        shown[seat, len(hand), quantity][count_matches([hand], face, table[0].rules.ones)] += 1
    for kind in kinds_bid:
        survived[kind][table[0].seat not in reveal.losers] += 1
    kinds_bid.clear()


def odds(turn: Turn, bid: Bid) -> tuple[float, float]:
    """The chances that a bid is true and exactly true. Past hands are used only against a lone rival."""
    claims = [past for past in turn.bids if past.face == bid.face and past.seat != turn.seat]
    tally: Counter[int] = Counter()
    if claims and turn.counts[claims[-1].seat] + len(turn.dice) == turn.total:
        tally = shown[claims[-1].seat, turn.counts[claims[-1].seat], claims[-1].quantity]
    needed = bid.quantity - turn.held(bid.face)
    true = sum(times for held, times in tally.items() if held >= needed) + PRIOR * turn.chance(bid)
    exact = tally[needed] + PRIOR * turn.chance_exact(bid)
    return true / (tally.total() + PRIOR), exact / (tally.total() + PRIOR)


def play(turn: Turn) -> Move:
    values: dict[Move, float] = {}
    kinds = {}
    for least, face in turn.raises:
        for quantity in range(least, min(least + 1, turn.total) + 1):
            bid = Bid(quantity, face)
            true = odds(turn, bid)[0]
            kinds[bid] = round(5 * true), min(turn.held(face), 2)
            tally = survived[kinds[bid]]
            value = (tally[True] + 4 * PRIOR * (0.15 + 0.5 * true)) / (tally.total() + 4 * PRIOR)
            values[bid] = value + turn.random.gauss(0, 0.03)
    if turn.bid:
        true, exact = odds(turn, turn.bid)
        values[CHALLENGE] = 1 - true
        if turn.rules.spot_on:
            values[SPOT_ON] = exact
    move = max(values, key=values.__getitem__)
    if isinstance(move, Bid):
        kinds_bid.append(kinds[move])
    return move


if __name__ == "__main__":
    run(play, on_hello=on_hello, on_reveal=on_reveal)
