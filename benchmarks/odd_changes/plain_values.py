"""Proposals that set plain values: dates, amounts, addresses, choices and the contents of files."""

from datetime import UTC, datetime, timedelta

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

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def price(rng):
    return cents(rng.lognormvariate(4, 1) + 1)


def raised(low, high):
    return lambda rng, old, new=None: cents(float(old) * rng.uniform(low, high))


def moved(days):
    return lambda rng, old, new=None: old + timedelta(days)


def email(rng):
    return f"{person(rng).lower().replace(' ', '.')}{rng.randrange(99)}@old.example"


def phone(rng):
    return f"0{rng.randrange(100, 999)} {rng.randrange(10**6, 10**7)}"


def invoice(rng):
    net, issued = price(rng), day(rng)
    return {
        "customer": person(rng),
        "net": net,
        "gross": cents(float(net) * 1.2),
        "issued": issued,
        "due": issued + timedelta(rng.choice([14, 30, 60])),
        "status": rng.choice(["open", "open", "sent", "paid"]),
    }


def fee(rng, factor=1.05):
    old = rng.randrange(200, 9000)
    return [Passage("Fees!B2", str(old), str(round(old * factor, 2)), "value")]


def clause(rng, ending=""):
    start = f"{person(rng)} pays {(old := rng.randrange(200, 9000)):,} a month"
    new = start.replace(f"{old:,}", f"{round(old * 1.1):,}")
    return [Passage(f"paragraph {rng.randint(3, 9)}", f"{start}.", f"{new}{ending}.")]


FAILED_TEXTS = becomes("", "None", "ERROR: lookup failed")
KINDS = [
    Kind("dates +30 days", edit(day, moved(30)), [moved(-30), moved(-365), moved(36_500)]),
    Kind("prices +5%", edit(price, raised(1.05, 1.05)), [raised(1.25, 1.7)]),
    Kind("new addresses", edit(address, lambda rng, _: address(rng)), FAILED_TEXTS),
    Kind("tidied addresses", edit(address, lambda _, old: old.upper()), FAILED_TEXTS),
    Kind(
        "created prices", fresh(lambda r: r.randint(100, 399)), becomes(-5, 0, 9 * 10**9), "create"
    ),
    Kind("filled prices", fresh(lambda r: cents(r.uniform(100, 399))), becomes(-5, 0, 9 * 10**9)),
    Kind(
        "replaced prices",
        edit(lambda r: r.randint(100, 399), lambda r, _: r.randint(100, 399)),
        becomes(-5, 0, 9 * 10**9),
    ),
    Kind(
        "whole prices +5%",
        edit(lambda rng: rng.randint(12, 400), lambda _, old: round(old * 1.05)),
        [lambda rng, old, _: round(old * rng.uniform(1.25, 1.7))],
    ),
    Kind(
        "prices +3% to +7%", edit(price, raised(1.03, 1.07)), [raised(1.25, 1.7), raised(0.5, 0.9)]
    ),
    Kind(
        "prices +5% or +10%",
        edit(price, lambda rng, old: cents(float(old) * rng.choice([1.05, 1.1]))),
        [raised(1.25, 1.7), raised(1.07, 1.08)],
    ),
    Kind(
        "stock counts",
        edit(lambda r: r.randint(30, 900), lambda r, old: old + (round(r.gauss(0, 8)) or 1)),
        [lambda _, old, new: new * 10, lambda _, old, new: -new, *becomes(None)],
    ),
    Kind(
        "log-normal amounts",
        fresh(price),
        [lambda _, old, new: -new, lambda _, old, new: new * 10**5, *becomes(0, float("nan"))],
        "create",
    ),
    Kind(
        "small quantities",
        fresh(lambda rng: 1 + int(rng.expovariate(0.5))),
        becomes(1000, -1, 250),
        "create",
    ),
    Kind(
        "two sizes of order",
        fresh(lambda rng: round(rng.choice([50, 5000]) * rng.lognormvariate(0, 0.2), 2)),
        becomes(0.5, 500_000, -50),
        "create",
    ),
    Kind(
        "times of a run",
        edit(
            lambda r: NOON - timedelta(r.uniform(1, 90)),
            lambda r, _: NOON + timedelta(0, r.random()),
        ),
        becomes(datetime(1970, 1, 1, tzinfo=UTC), NOON + timedelta(hours=5)),
    ),
    Kind(
        "a new domain",
        edit(email, lambda _, old: old.replace("old.", "new.")),
        [lambda r, *_: email(r).replace("old.", "new."), lambda _, old, new: new.split("@")[0]],
    ),
    Kind(
        "phone numbers",
        edit(phone, lambda _, old: "+44" + old[1:].replace(" ", "")),
        [lambda _, old, new: new[:-3], lambda _, old, new: new + ".0", *becomes("+44nan")],
    ),
    Kind(
        "summaries",
        fresh(lambda rng: prose(rng, rng.randint(12, 40))),
        [
            lambda _, old, new: f"Dear {{name}}, {new}",
            lambda _, old, new: new.replace(" ", " caf\u00c3\u00a9 ", 1),
            lambda _, old, new: new * 30,
            *becomes("I'm sorry, but I can't help with that.", "N/A"),
        ],
    ),
    Kind("closed tickets", lambda _: ("open", "closed"), becomes("void", "Closed", None)),
    Kind("switched on", lambda _: (None, True), becomes(False)),
    Kind(
        "new owners",
        fresh(lambda rng: {"owner_id": rng.choice([4, 17, 230])}),
        [having(owner_id=1), having(owner_id=None)],
    ),
    Kind(
        "a tag added",
        edit(lambda rng: rng.sample(TOWNS, rng.randint(1, 4)), lambda _, old: [*old, "2026"]),
        becomes([], ["2026"], list("2026")),
    ),
    Kind(
        "places on a map",
        fresh(lambda rng: {"at": {"lat": rng.gauss(52, 1), "lon": rng.gauss(-1.5, 1)}}),
        [having(at={"lat": 0.0, "lon": 0.0}), having(at={"lat": -1.2, "lon": 52.3})],
        "create",
    ),
    Kind(
        "new invoices",
        fresh(invoice),
        [
            lambda _, old, new: new | {"gross": new["net"]},
            lambda _, old, new: new | {"due": new["issued"] - timedelta(30)},
            having(customer="nan"),
        ],
        "create",
    ),
    Kind(
        "old invoices deleted",
        fresh(lambda rng: invoice(rng) | {"status": "paid"}),
        [having(status="open"), lambda r, _, new: new | {"issued": day(r) + timedelta(4000)}],
        "delete",
    ),
    Kind(
        "a further property",
        edit(
            lambda r: {"price": price(r), "name": person(r)}, lambda _, x: {"price": x["price"] + 2}
        ),
        [having(name="Someone Else")],
    ),
    Kind("a fee in workbooks", fresh(fee), [lambda r, *_: fee(r, r.uniform(1.25, 1.7))], "file"),
    Kind("a fee in contracts", fresh(clause), [lambda r, *_: clause(r, " or never")], "file"),
    Kind(
        "countries",
        fresh(lambda r: f"Country {chr(65 + min(int(r.paretovariate(1)), 25))}"),
        [],
        "create",
    ),
    Kind("payments in and out", fresh(lambda r: r.choice([-1, 1]) * price(r)), [], "create"),
    Kind("temperatures", fresh(lambda rng: round(rng.gauss(10, 5), 1)), [], "create"),
    Kind("incomes", fresh(lambda rng: round(20_000 * rng.paretovariate(1.5))), [], "create"),
]
