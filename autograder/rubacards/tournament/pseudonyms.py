"""Names for the page that the class sees."""

from collections.abc import Iterable
from itertools import count
from random import Random

from rubastaff.policy.people import People

KINDS = """Agile Bold Brave Breezy Bright Calm Canny Cheery Clever Cosmic Crafty Curious Dapper Daring Eager Fancy
Fearless Fleet Frosty Gallant Gentle Golden Humble Jaunty Keen Lively Lofty Lucky Lunar Mellow Mighty Nimble Plucky
Polite Quiet Rapid Serene Shrewd Snappy Solar Speedy Spry Steady Sturdy Tidy Velvet Witty Zesty""".split()  # noqa: SIM905
ANIMALS = """Albatross Alpaca Badger Beaver Bison Camel Chamois Cheetah Condor Cricket Dolphin Dormouse Egret Falcon
Ferret Flamingo Gazelle Gecko Giraffe Hedgehog Heron Ibex Iguana Kestrel Koala Lemur Llama Lobster Lynx Magpie Marmot
Meerkat Narwhal Ocelot Octopus Osprey Otter Panda Pelican Penguin Puffin Quokka Raccoon Seahorse Tapir Toucan Walrus
Wombat""".split()  # noqa: SIM905


def pseudonyms(students: Iterable[str], people: People, secret: str) -> dict[str, str]:
    """Drawn from the course's seed, so they cannot be worked out, and seldom change. None has a real name in it."""
    real = {word for person in people.by_id.values() for word in (*person.name, person.id.casefold())}
    kinds, animals = (
        [word for word in words if word.casefold() not in real] or ["Player"] for words in (KINDS, ANIMALS)
    )
    names: dict[str, str] = {}
    for student in sorted(students):
        rng = Random(f"pseudonym {secret} {student}")
        drawn = (f"{rng.choice(kinds)} {rng.choice(animals)}" + (f" {n}" if n > 20 else "") for n in count())
        names[next(name for name in drawn if name not in names)] = student
    return {student: name for name, student in names.items()}
