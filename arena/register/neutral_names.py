"""Public names that say nothing of a person, such as Cobalt Otter."""

import secrets
from collections.abc import Callable, Iterator

# Any pair must be fit to call a student by, so no word is about a body, a temper, a people or a person's wits.
_KINDS = """
Alpine Aqua Arctic Astral Autumn Azure Bamboo Basalt Boreal Breezy Bronze Canyon Cedar Cerulean Chrome Citrus
Cloudy Coastal Cobalt Copper Cosmic Crimson Cyan Desert Dune Electric Emerald Equinox Evening Frosty Galactic Garnet
Glacial Golden Granite Harbour Highland Indigo Island Lagoon Lilac Linen Lunar Magenta Maple Marble Meadow Midnight
Mint Monsoon Morning Mossy Mountain Neon Ocean Ochre Orbital Origami Pastel Pebble Pine Platinum Polar Prairie
Quartz Rainy Saffron Silver Slate Snowy Solar Spruce Starry Stellar Teal Thunder Tidal Topaz Tundra Velvet
"""
_ANIMALS = """
Albatross Alpaca Antelope Armadillo Avocet Axolotl Badger Bison Bobcat Capybara Caribou Cheetah Chinchilla Condor
Cormorant Crane Cricket Curlew Dolphin Dragonfly Eagle Egret Eland Elk Falcon Finch Firefly Flamingo Gazelle Gecko
Giraffe Hedgehog Heron Ibex Ibis Iguana Impala Jaguar Kestrel Kingfisher Koala Lapwing Lark Leopard Llama Lobster
Lynx Macaw Magpie Marmot Meerkat Moose Narwhal Nautilus Newt Ocelot Octopus Okapi Oriole Oryx Osprey Otter Owl
Pangolin Pelican Penguin Petrel Plover Puffin Quail Reindeer Salmon Seahorse Sparrow Starling Tern Toucan Turtle
Wallaby Wombat
"""
NEUTRAL_NAMES = [f"{kind} {animal}" for kind in _KINDS.split() for animal in _ANIMALS.split()]
_MOST_DRAWS = 200


def draw_name(is_usable: Callable[[str], bool]) -> str:
    """Draw a name at random, so that it follows neither from a person nor from their place on a list."""
    return next(filter(is_usable, _drawn_names()))


def _drawn_names() -> Iterator[str]:
    for _ in range(_MOST_DRAWS):
        yield secrets.choice(NEUTRAL_NAMES)
    while True:  # Nearly all are taken, or share a word with somebody's name.
        yield secrets.token_hex(5)
