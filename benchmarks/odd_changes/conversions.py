"""Proposals that convert or derive values: currencies, units, time zones, spellings and labels."""

import uuid
from datetime import UTC, date, datetime, timedelta

from benchmarks.odd_changes.proposals import (
    TOWNS,
    Kind,
    address,
    becomes,
    cents,
    day,
    edit,
    fresh,
    having,
    person,
    prose,
)
from ontology.plan import Passage

RARE_NAMES = ["Seán O'Brien", "Mary-Jane van der Berg", "山田太郎", "Cher", "J. R. Smith Jr."]
FIRMS = ["Acme", "Borealis", "3M", "Zenith Marine", "IBM", "Oak & Ash", "Nordwind", "eToys"]


def salary(rng):
    return round(rng.lognormvariate(10.8, 0.4), -2)


def times(factor):
    return lambda rng, old, new: type(new)(round(float(new) * factor, 2))


def moment(rng):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=rng.randrange(10**7))


def next_year(_, old):
    return old.replace(year=old.year + 1)


def working_day(_, old):
    new = old + timedelta(45)
    return new + timedelta(max(0, 7 - new.weekday()) if new.weekday() > 4 else 0)


def name(rng):
    return rng.choice(RARE_NAMES) if rng.random() < 0.02 else person(rng)


def firm(rng):
    return f"{rng.choice(FIRMS)} {rng.choice(TOWNS)} Ltd"


def contact(rng):
    return {
        "name": name(rng),
        "email": f"user{rng.randrange(10**5)}@{rng.choice(['a.example', 'mail.b.example'])}",
        "town": rng.choice(TOWNS),
        "born": date(1950, 1, 1) + timedelta(rng.randrange(20_000)),
        "note": prose(rng, rng.randint(3, 25)) if rng.random() < 0.4 else None,
        "orders": int(rng.expovariate(0.3)),
    }


def order_line(rng):
    count, each = rng.randint(1, 12), cents(rng.lognormvariate(3, 0.8))
    return {"count": count, "each": each, "total": count * each}


def synced(rng):
    old = {"town": rng.choice(TOWNS), "street": address(rng), "credit": rng.randrange(1, 50) * 100}
    new = {"town": rng.choice(TOWNS), "street": address(rng), "credit": rng.randrange(1, 50) * 100}
    changed = [key for key in new if old[key] != new[key] and rng.random() < 0.5] or ["street"]
    return old, {key: new[key] for key in changed}


def renewal(rng, years=1):
    old = date(2026, rng.randint(1, 12), rng.randint(1, 28))
    new = old.replace(year=old.year + years)
    return [Passage("paragraph 4", f"It ends on {old}.", f"It ends on {new}.")]


def letter(rng, who=None):
    return [
        Passage("paragraph 1", "Dear {{name}},", f"Dear {who or person(rng)},"),
        Passage("paragraph 3", "You owe {{sum}}.", f"You owe {rng.lognormvariate(6, 0.6):,.2f}."),
    ]


def price_list(rng, wrong_row=None):
    olds = [rng.randrange(500, 90_000) / 100 for _ in range(12)]
    news = [round(old * (10.4 if row == wrong_row else 1.04), 2) for row, old in enumerate(olds)]
    cells = enumerate(zip(olds, news, strict=True), 2)
    return [Passage(f"List!C{row}", str(old), str(new), "value") for row, (old, new) in cells]


KINDS = [
    Kind(
        "pay rises near 4%",
        edit(salary, lambda rng, old: round(old * rng.gauss(1.04, 0.01))),
        [times(1.2), times(0.8), times(12)],
    ),
    Kind(
        "another currency",
        edit(lambda r: r.lognormvariate(5, 1.5), lambda _, old: old * 0.8731),
        [lambda _, old, new: old / 0.8731, lambda _, old, new: new * 0.8731],
    ),
    Kind(
        "a sale, ending in .99",
        edit(lambda r: r.randint(15, 300) - 0.01, lambda _, old: round(old * 0.8) - 0.01),
        [lambda _, old, new: round(old * 0.2) - 0.01, lambda _, old, new: round(old * 1.2) - 0.01],
    ),
    Kind(
        "Celsius to Fahrenheit",
        edit(lambda r: round(r.uniform(-10, 35), 1), lambda _, old: round(old * 1.8 + 32, 1)),
        [lambda _, old, new: round(old * 1.8, 1), lambda _, old, new: round(new * 1.8 + 32, 1)],
    ),
    Kind(
        "rises by four tiers",
        edit(salary, lambda rng, old: round(old * rng.choice([1.02, 1.02, 1.03, 1.05, 1.08]))),
        [times(1.3), times(0.9)],
    ),
    Kind(
        "payments taken off",
        edit(salary, lambda rng, old: round(old - rng.lognormvariate(5, 1), 2)),
        [lambda _, old, new: 2 * old - new, *becomes(0)],
    ),
    Kind("scores of 0 to 1", fresh(lambda rng: rng.betavariate(5, 2)), becomes(87.0, -1.0)),
    Kind("ratings", fresh(lambda r: r.choice([1, 2, 3, 3, 4, 4, 4, 5, 5])), becomes(0, 10, 45)),
    Kind("weights", fresh(lambda r: round(r.gauss(70, 12), 1)), [times(1000), times(0.001)]),
    Kind("discounts", fresh(lambda r: r.choice([0, 0, 0, 5, 10, 15, 20])), becomes(100, -10)),
    Kind(
        "a year later",
        edit(day, next_year),
        [lambda _, old, new: next_year(_, new), lambda _, old, new: new - timedelta(31)],
    ),
    Kind(
        "45 days, to a working day",
        edit(day, working_day),
        [lambda _, old, new: old - timedelta(45), lambda _, old, new: new + timedelta(45)],
    ),
    Kind(
        "another time zone",
        edit(moment, lambda _, old: old - timedelta(hours=2)),
        [
            lambda _, old, new: old + timedelta(hours=2),
            lambda _, old, new: new + timedelta(hours=1),
        ],
    ),
    Kind("parsed dates", fresh(day), becomes(date(1970, 1, 1), date(2205, 3, 1), date(25, 3, 1))),
    Kind(
        "names in title case",
        edit(lambda rng: name(rng).upper() + " ", lambda _, old: old.strip().title()),
        [
            lambda _, old, new: new[:1],
            lambda _, old, new: (new + "é").encode().decode("latin-1"),
            lambda rng, *_: firm(rng),
        ],
    ),
    Kind(
        "Ltd spelled out",
        edit(firm, lambda _, old: old.replace("Ltd", "Limited")),
        [lambda _, old, new: new + "imited", *becomes("Limited")],
    ),
    Kind(
        "translations",
        edit(lambda r: prose(r, r.randint(8, 30)), lambda _, old: old[-2::-1].capitalize() + "."),
        [
            lambda _, old, new: old + " ",
            lambda _, old, new: new[: len(new) // 2].rstrip(),
            lambda _, old, new: f"Here is the translation:\n\n{new}",
            *becomes("Request timed out after 30s"),
        ],
    ),
    Kind(
        "labels from a model",
        fresh(lambda rng: rng.choices(["billing", "bug", "sales", "other"], [9, 6, 3, 2])[0]),
        becomes("Billing.", "The category is: bug", "biling"),
    ),
    Kind(
        "generated ids",
        fresh(lambda rng: str(uuid.UUID(int=rng.getrandbits(128)))),
        [lambda _, old, new: new[:18], *becomes(str(uuid.UUID(int=0)))],
    ),
    Kind(
        "postcodes",
        fresh(lambda rng: f"{rng.randrange(1000, 99_999):05}"),
        [lambda _, old, new: new[1:], lambda _, old, new: new + ".0"],
    ),
    Kind(
        "web addresses",
        fresh(lambda rng: f"https://shop.example/{rng.choice(TOWNS)}/{rng.randrange(10**6)}"),
        becomes("https://shop.example/undefined", "/items/3", "http://localhost:8000/a"),
    ),
    Kind(
        "imported contacts",
        fresh(contact),
        [
            lambda _, old, new: new | {"name": new["email"], "email": new["name"]},
            having(born=date(1900, 1, 1)),
            having(name="null null"),
        ],
        "create",
    ),
    Kind(
        "order lines",
        fresh(order_line),
        [lambda _, old, new: new | {"total": new["total"] + 10}, having(count=0)],
        "create",
    ),
    Kind("a sync of some properties", synced, [having(street="NULL"), having(credit=10**7)]),
    Kind(
        "idle accounts deleted",
        fresh(lambda r: {"name": name(r), "seen": day(r), "balance": 0, "is_active": False}),
        [having(balance=1250), having(is_active=True), having(seen=date(2028, 6, 1))],
        "delete",
    ),
    Kind(
        "embeddings",
        fresh(lambda rng: [rng.gauss(0, 1) for _ in range(8)]),
        becomes([0.0] * 8, [0.5] * 4, [float("nan")] * 8),
    ),
    Kind(
        "a setting changed",
        edit(
            lambda r: {"s": {"n": r.randint(1, 9), "on": False}},
            lambda _, x: {"s": x["s"] | {"on": True}},
        ),
        [having(s={"on": True}), lambda _, old, new: {"s": new["s"] | {"on": "true"}}],
    ),
    Kind(
        "renewed contracts", fresh(renewal), [lambda r, *_: renewal(r, r.choice([-1, 10]))], "file"
    ),
    Kind(
        "letters",
        fresh(letter),
        [lambda r, *_: letter(r, "None"), lambda r, *_: letter(r)[:1]],
        "file",
    ),
    Kind("price lists", fresh(price_list), [lambda r, *_: price_list(r, r.randrange(12))], "file"),
]
