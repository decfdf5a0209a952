"""Proposals from an office's routine: taxes, rents, deadlines, rotas, imports and budgets."""

from datetime import UTC, datetime, timedelta

from benchmarks.odd_changes.conversions import firm, name, times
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
    prose,
)
from ontology.plan import Passage


def cost(rng):
    return cents(rng.lognormvariate(3.5, 1.2) + 2)


def product(rng):
    size = rng.choice(["", "", " XL", " 500ml", " (2 pack)"])
    return {
        "sku": f"{rng.choice('ABC')}-{rng.randrange(10**4):04}",
        "title": prose(rng, rng.randint(2, 5))[:-1] + size,
        "cost": cost(rng),
        "stock": rng.choice([0, rng.randrange(400), rng.randrange(40)]),
        "supplier": firm(rng) if rng.random() < 0.8 else None,
    }


def employee(rng):
    return {
        "name": name(rng),
        "is_manager": rng.random() < 0.1,
        "left": day(rng) if rng.random() < 0.05 else None,
        "hours": rng.choices([40, 32, 20], [16, 2, 2])[0],
    }


def shift(rng):
    start = datetime(2026, 5, 1, 6, tzinfo=UTC) + timedelta(
        rng.randrange(30), hours=rng.randrange(9)
    )
    return {"start": start, "end": start + timedelta(hours=rng.choice([4, 6, 8]))}


def postal(rng):
    extra = rng.choices(["", "Flat 2, ", "Unit B, ", "c/o Ng, "], [88, 7, 4, 1])[0]
    return extra + address(rng)


def budget(rng, growth=None):
    old = rng.randrange(20, 900) * 1000
    new = round(old * (growth or rng.uniform(1.0, 1.12)), -2)
    return [
        Passage("Plan!B1", "2026", "2027", "value"),
        Passage("Plan!B7", str(old), f"{new:.0f}", "value"),
    ]


def notice(rng, ending="60 days' notice"):
    start = f"{firm(rng)} may end it with"
    return [
        Passage(f"paragraph {rng.randint(5, 30)}", f"{start} 30 days' notice", f"{start} {ending}")
    ]


KINDS = [
    Kind(
        "tax added",
        edit(cost, lambda _, old: cents(float(old) * 1.19)),
        [times(1.19), lambda _, old, new: cents(float(old) * 0.19), lambda _, old, new: old + 19],
    ),
    Kind(
        "rents to the next 5",
        edit(lambda r: r.randrange(400, 3000, 25), lambda _, old: -(-old * 1.035 // 5) * 5),
        [times(1.1), times(0.93)],
    ),
    Kind(
        "a rise with a cap",
        edit(cost, lambda _, old: cents(min(float(old) * 1.1, float(old) + 8))),
        [times(1.5), times(0.1)],
    ),
    Kind(
        "market prices",
        edit(cost, lambda rng, old: cents(float(old) * rng.lognormvariate(0, 0.03))),
        [times(100), times(0.5), times(1.4)],
    ),
    Kind(
        "meter readings",
        edit(lambda r: r.randrange(10**5), lambda r, old: old + round(r.gammavariate(4, 80))),
        [lambda _, old, new: new - old, times(10), lambda _, old, new: old - 40],
    ),
    Kind("ages", fresh(lambda rng: rng.randint(18, 80)), becomes(0, 126, 1985, -1)),
    Kind("shares", fresh(lambda rng: round(rng.uniform(5, 95), 1)), [times(0.01), times(100)]),
    Kind(
        "ends of months",
        edit(
            day, lambda _, old: (old.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1)
        ),
        [lambda _, old, new: new + timedelta(365), lambda _, old, new: new - timedelta(62)],
    ),
    Kind(
        "deadlines put off",
        edit(day, lambda rng, old: old + timedelta(rng.randint(3, 21))),
        [lambda _, old, new: old - timedelta(7), lambda _, old, new: new + timedelta(90)],
    ),
    Kind(
        "a rota",
        fresh(shift),
        [
            lambda _, old, new: {"start": new["end"], "end": new["start"]},
            lambda _, old, new: new | {"end": new["end"] + timedelta(3)},
        ],
        "create",
    ),
    Kind(
        "looked-up addresses",
        edit(postal, lambda rng, old: f"{old}, LS{rng.randint(1, 29)} {rng.randrange(10)}AB"),
        [
            lambda _, old, new: f"{old}, None",
            lambda r, *_: f"{postal(r)}, LS1 1AB",
            *becomes('{"status": "ZERO_RESULTS"}', "Address could not be resolved"),
        ],
    ),
    Kind(
        "names split",
        edit(name, lambda _, old: old.split()[0]),
        [lambda _, old, new: str(old.split()), *becomes(" ", "nan")],
    ),
    Kind(
        "a note appended",
        edit(lambda r: prose(r, r.randint(5, 60)), lambda r, old: f"{old}\nChecked {day(r)}."),
        [lambda _, old, new: new.split("\n")[1], lambda _, old, new: f"{old} {new}"],
    ),
    Kind(
        "country codes",
        fresh(
            lambda r: r.choices(
                ["DE", "FR", "GB", "US", "NL", "PL", "IE"], [30, 20, 15, 15, 9, 6, 2]
            )[0]
        ),
        becomes("Germany", "de", "??", "UK"),
    ),
    Kind(
        "imported products",
        fresh(product),
        [having(cost=cents(0)), having(sku="1e+05"), having(title="#N/A"), having(stock=99_999)],
        "create",
    ),
    Kind("imported staff", fresh(employee), [having(hours=400), having(name="")], "create"),
    Kind(
        "orders shipped",
        lambda r: (
            {"status": "packed"},
            {"status": "shipped", "sent": day(r, 3), "parcel": f"JD{r.randrange(10**11, 10**12)}"},
        ),
        [having(parcel="JD"), having(sent=None), having(status="shiped")],
    ),
    Kind(
        "towns merged",
        edit(
            lambda r: r.sample(TOWNS, r.randint(2, 5)), lambda _, old: [*sorted(old)[:-1], "Hull"]
        ),
        [lambda _, old, new: [*new, None], lambda _, old, new: new * 6, *becomes([])],
    ),
    Kind(
        "drafts deleted",
        fresh(
            lambda r: {"state": r.choice(["draft", "expired"]), "total": cost(r), "signed": None}
        ),
        [having(state="active"), lambda r, _, new: new | {"signed": day(r)}],
        "delete",
    ),
    Kind(
        "next year's budgets",
        fresh(budget),
        [lambda r, *_: budget(r, 1.6), lambda r, *_: budget(r, 0.001), lambda r, *_: budget(r)[1:]],
        "file",
    ),
    Kind(
        "notice periods",
        fresh(notice),
        [lambda r, *_: notice(r, "6 days' notice"), lambda r, *_: notice(r, "no notice")],
        "file",
    ),
]
