"""Games as the replay viewer loads them. They are scripts, because a page opened from a disk may not fetch data."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from arena.game import Rules
from arena.referee.records import Round
from arena.report.game_view import GameView, RoundView, Step
from arena.store.games import PlayedGame
from arena.text import slug

# A game's script is named by the start of its id. On a static site, many games share one.
STATIC_ID_DIGITS = 2
ID_DIGITS = 12
_ORDINALS = ("Winner", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")


class Packer:
    """Puts the view of a game into the form that story.js unpacks.

    The games of one script have most of their texts and steps in common. So each text is sent once, in `words`, and
    each step once, without its odds, in `moments`. Elsewhere they stand as their positions there.
    """

    def __init__(self) -> None:
        self._words: dict[str, int] = {}
        self._moments: dict[tuple[int | None, tuple[str, ...]], int] = {}

    def tables(self) -> dict[str, object]:
        """Give the texts and steps of all that has been packed."""
        moments = [(seat, *self._texts(texts)) for seat, texts in self._moments]
        return {"moments": moments, "words": list(self._words)}

    def game(self, view: GameView, rounds: Iterable[Round], places: Sequence[int] | None) -> dict[str, Any]:
        """Pack the rounds that are over, and the result if there is one."""
        packed: dict[str, Any] = {"rounds": [self.round(view.add(played)) for played in rounds], "places": places}
        if places:
            ranks = [_ORDINALS[place - 1] if max(places) > 1 else "no result" for place in places]
            packed |= {"result": self._step(view.result(places)), "ranks": self._texts(ranks)}
        return packed

    def round(self, told: RoundView) -> tuple[object, ...]:
        steps = [self._step(step) for step in told.steps]
        texts = self._texts([told.call_name, told.summary, *told.fates])
        return told.hands, told.bids, steps, told.counted, told.lost, texts

    def _step(self, step: Step) -> tuple[object, ...]:
        texts = step.kind, step.sentence, " ".join(step.rules), *step.board, step.truth
        moment = self._moments.setdefault((step.seat, texts), len(self._moments))
        return moment, *self._texts(step.odds)

    def _texts(self, texts: Iterable[str]) -> list[int]:
        return [self._words.setdefault(text, len(self._words)) for text in texts]


def view_for_a_page(rules: Rules, seats: int, you: int | None = None) -> GameView:
    """Start a view in which {0} stands for the name of seat 0. The page puts in the names, cut to fit."""
    return GameView(rules, [f"{{{seat}}}" for seat in range(seats)], you)


def replay_script(
    games: Iterable[PlayedGame],
    rules: Rules,
    own_rules: Mapping[str, Rules] | None = None,
    departed: Container[str] = (),
    ties: Mapping[str, str] | None = None,
) -> bytes:
    """A league may change after its playoff. So a game may have `own_rules`, by id, and a `departed` bot no page.

    `ties` holds the address of each playoff game's tie, by the game's id.
    """
    packer = Packer()
    shown = []
    for game in games:
        view = view_for_a_page((own_rules or {}).get(game.id, rules), len(game.bots))
        slugs = [None if name in departed else slug(name) for name in game.bots]
        page = {**vars(game), **packer.game(view, game.rounds, game.places), "slugs": slugs}
        if ties and game.id in ties:
            page["tie"] = ties[game.id]
        shown.append(page)
    return b"receiveGames(%b);\n" % msgspec.json.encode({"games": shown, **packer.tables()})
