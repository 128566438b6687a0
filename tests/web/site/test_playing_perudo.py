"""The playing page on a phone, in a palifico round that a bot has opened."""

import json

from playwright.sync_api import expect

from arena.game import Bid
from arena.human.sight import Sight
from arena.sdk import Turn
from arena.web.site.sights import sight_for_a_page
from tests.rules_by_hand import PERUDO, game_of_perudo


def test_the_rules_of_a_palifico_round_and_of_a_calza_stay_in_view_with_the_controls(played, page):
    turn = Turn.example([1, 5], [2, 1, 2], [Bid(1, 5), Bid(2, 5)], PERUDO, palifico=True)
    game = sight_for_a_page(Sight(PERUDO, game_of_perudo().rounds[:1], turn), ["You", "champion", "balanced"])
    page.set_viewport_size({"width": 375, "height": 553})
    page.goto(f"{played.site.as_uri()}/play.html")
    page.evaluate(
        """async (game) => {
          Object.assign(byId("lobby").appendChild(element("form")), {id: "sit-down"}).dataset.spotOn = "yes";
          const rivals = {prompt: async () => ({game}), placeIn: () => 0, keepPlace() {}};
          await sitWith(rivals);
        }""",
        json.loads(json.dumps(game)),
    )
    page.get_by_role("button", name="Next round").click()
    calza = page.get_by_role("button", name="Calza")
    expect(calza).to_be_enabled()
    expect(page.get_by_role("radio", name="6")).to_be_disabled()
    rule = page.locator("#rule")
    expect(rule).to_contain_text("only a player with one die may change the face")
    expect(rule).to_contain_text("You have two calzas left")
    for part in rule, calza, page.locator("#caption"), page.locator("#felt"):
        expect(part).to_be_in_viewport(ratio=0.99)
