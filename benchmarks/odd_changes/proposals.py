"""Makes seeded proposals of a kind, with or without planted faults."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from functions.present.review import Review
from ontology.media import File, Media, UploadSource
from ontology.plan import Change, FileDiff

FIRST_NAMES = [
    "Ann",
    "Bo",
    "Carlos",
    "Dmitri",
    "Eve",
    "Fatima",
    "Giulia",
    "Hiro",
    "Inès",
    "Jo",
    "Kwame",
    "Li",
    "Mohammed",
    "Noor",
]
LAST_NAMES = [
    "Smith",
    "Ng",
    "García",
    "Müller",
    "Okafor",
    "Ivanova",
    "Rossi",
    "Tanaka",
    "Dubois",
    "Khan",
    "Lee",
    "Andersson",
]
STREETS = [
    "High",
    "Station",
    "Church",
    "Mill",
    "Victoria",
    "Park",
    "Queen",
    "Kingsway",
    "Elm",
    "Springfield",
]
TOWNS = ["Leeds", "Bath", "York", "Manchester", "Ely", "Birmingham", "Oxford", "Southampton"]
WORDS = [
    "the",
    "a",
    "of",
    "to",
    "and",
    "for",
    "with",
    "order",
    "customer",
    "delivery",
    "invoice",
    "was",
    "is",
    "will",
    "be",
    "asked",
    "about",
    "late",
    "new",
    "price",
    "team",
    "report",
    "account",
    "week",
    "after",
    "before",
    "change",
    "review",
    "sent",
    "called",
    "wants",
    "needs",
    "support",
]


@dataclass(frozen=True)
class Kind:
    """A kind of proposal. Its values are those of one property, or a dict of several."""

    name: str
    usual: Callable
    """Takes a random generator, and returns a right change's old and new value."""
    faults: list[Callable] = field(default_factory=list)
    """Each takes a random generator and those two values, and returns a wrong new value."""
    change: str = "edit"
    """One of "edit", "create", "delete" and "file". A file's new value is its passages."""


def proposal(kind, seed, size=300, wrong=3):
    """Return the review of a proposal, and the keys of its wrong objects."""
    rng = random.Random(f"{kind.name} {seed} {size} {wrong}")
    planted = rng.sample(range(size), wrong)
    faults = {key: kind.faults[(seed + n) % len(kind.faults)] for n, key in enumerate(planted)}
    changes, diffs = [], []
    for key in range(size):
        old, new = kind.usual(rng)
        if key in faults:
            new = faults[key](rng, old, new)
        if kind.change == "file":
            diffs.append(FileDiff("T", key, "p", "a.xlsx", new, 0, [], fingerprint=repr(new)))
            old, new = _file(f"old {key}"), _file(f"new {key}")
        changes.append(_change(kind.change, key, old, new))
    return Review(changes, diffs), set(planted)


def _file(content):
    return Media(UploadSource("u"), File(content, "a.xlsx", 9000, "application/zip"))


def _change(kind, key, old, new):
    before, after = (each if isinstance(each, dict) else {"p": each} for each in (old, new))
    if kind == "create":
        return Change(kind, "T", key, None, {"id": key, **after})
    if kind == "delete":
        return Change(kind, "T", key, {"id": key, **after}, None)
    return Change("edit", "T", key, {name: before.get(name) for name in after}, after)


def edit(old_of, new_of):
    """Return a kind's `usual`, from a maker of old values and a maker of new ones from those."""
    return lambda rng: (old := old_of(rng), new_of(rng, old))


def fresh(new_of):
    return lambda rng: (None, new_of(rng))


def becomes(*values):
    return [lambda rng, old, new, value=value: value for value in values]


def having(**values):
    return lambda rng, old, new: new | values


def cents(amount):
    return Decimal(f"{amount:.2f}")


def day(rng, days=700):
    return date(2025, 1, 1) + timedelta(rng.randrange(days))


def person(rng):
    return f"{rng.choice(FIRST_NAMES)} {rng.choice(LAST_NAMES)}"


def address(rng):
    street = f"{rng.choice(STREETS)} {rng.choice(['Street', 'Road', 'Lane'])}"
    return f"{rng.randint(1, 240)} {street}, {rng.choice(TOWNS)}"


def prose(rng, words):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."
