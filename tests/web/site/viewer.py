"""What the viewer's tests share: made-up games on a copy of a site, and a check of the layout."""

import shutil

from arena.game import PlacedBid, Rules
from arena.referee.records import Round
from arena.store.games import PlayedGame
from arena.web.site.replays import STATIC_ID_DIGITS, replay_script

GAME = "abcdef012345"
HARD_NAMES = [
    "TeamRocket_v1",
    "TeamRocket_v2",
    "The Extraordinarily Long Name of a Bayesian Bluffer, mark 1",
    "The Extraordinarily Long Name of a Bayesian Bluffer, mark 2",
    "Department of Statistics A, second-year team",
    "Department of Statistics B, second-year team",
    "吹牛骰子机器人第一代超级无敌版本",
    "W" * 30,
]

# Goes through the game, and lists what is off the screen or the felt, cut short, or on top of something else.
LAYOUT_FLAWS = """() => {
  const flaws = new Set(), all = selector => [...document.querySelectorAll(selector)];
  const box = each => each.getBoundingClientRect(), name = each => each.id || each.className || each.textContent;
  const within = (a, b) => a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const overlap = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const felt = document.getElementById("felt"), slider = document.getElementById("position");
  const screen = {left: 0, top: 0, right: innerWidth, bottom: innerHeight};
  for (let step = 0; step <= slider.max; step++) {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const parts = all(".seat, #centre p, #caption, #rule:not(:empty), .controls :is(button, input, select)");
    for (const part of parts) {
      if (!within(box(part), screen)) flaws.add(`${name(part)} is off the screen`);
      if (felt.contains(part) && !within(box(part), box(felt))) flaws.add(`${name(part)} is off the felt`);
      for (const other of parts) {
        if (other !== part && overlap(box(part), box(other))) flaws.add(`${name(part)} covers ${name(other)}`);
      }
    }
    for (const part of all(".seat :is(bdi, .die, .speech > span)")) {
      if (!within(box(part), box(part.closest(".seat")))) flaws.add(`${name(part)} sticks out of its seat`);
    }
    if (document.documentElement.scrollWidth > innerWidth) flaws.add("the page is too wide");
  }
  if (parseFloat(getComputedStyle(felt).fontSize) < 10) flaws.add("the type is too small");
  return [...flaws];
}"""


def short_game(names, dice=5):
    """Seat 0 is out after the first round. It needn't be a legal game: the viewer only draws it."""
    seats = range(len(names))
    hands = [tuple(1 + (seat + die) % 6 for die in range(dice)) for seat in seats]
    bids = [PlacedBid(seat, 10 + seat, 4) for seat in seats]
    rounds = [Round(hands, bids, "challenge", 0, 9, [0])]
    if len(names) > 2:
        rounds.append(Round([(), *hands[1:]], bids[1:], "spot_on", 1, 9, [1]))
    return PlayedGame(GAME, names, 0, 0, rounds, [len(names) - seat for seat in seats])


def site_with(game, league, folder, rules=None):
    """Copies the league's site, with this game in it. Returns the game's address."""
    shutil.copytree(league.site, folder, dirs_exist_ok=True)
    (folder / "games" / f"{GAME[:STATIC_ID_DIGITS]}.js").write_bytes(replay_script([game], rules or Rules()))
    return f"{folder.as_uri()}/replay.html?game={GAME}"
