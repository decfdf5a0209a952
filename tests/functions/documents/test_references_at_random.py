"""After any series of insertions and deletions, each reference still means its own clause."""

import random
import re

import pytest

from clauses import bookmarked, clause, contents, contract_of, lines
from documents_by_hand import field, texts
from functions import documents


def generated_contract(chance):
    """Return a contract whose clauses have names, and whose references say which name they mean."""
    clauses = [(f"{n}.{m}" if m else f"{n}", f"N{n}x{m}") for n in (1, 2, 3, 4) for m in (0, 1, 2)]
    blocks = []
    for number, name in clauses:
        if "." not in number:
            blocks.append(clause(1, bookmarked(f"_Toc{name}", name)))
            continue
        (one, first), (other, second) = chance.sample(clauses, 2)
        cited = f" cites {first} as ", field(f"REF _Toc{first} \\r \\h", one)
        typed = f" and {second} as clause {other} too."
        blocks.append(clause(2, bookmarked(f"_Toc{name}", name), *cited, typed))
    entries = [(f"_Toc{name}", f"{number}.", name) for number, name in clauses if "." not in number]
    return contract_of(contents('TOC \\o "1-1" \\h', *entries), *blocks, "Signed.")


def edited_at_random(file, chance, step, track):
    address = chance.choice(re.findall(r"\[(paragraph \d+)\] [\d.]+ ", documents.outline(file)))
    if chance.random() < 0.4:
        return documents.delete(file, address, track=track)
    new = [f"New{step}", f"New{step}a is a whole sentence."]
    return documents.insert_paragraphs(
        file, new, before=address, style=["Heading 1", None], track=track
    )


def assert_numbers_are_true(file):
    numbers = {
        name: n.rstrip(".")
        for n, name in re.findall(r"(?m)^([\d.]+) (\w+)", "\n".join(lines(file)))
    }
    cited = re.findall(r"(N\dx\d) as (?:clause )?(\[\S+ deleted\]|[\d.]*\d)", " ".join(texts(file)))
    assert cited
    for name, shown in cited:
        assert numbers.get(name, "deleted") == ("deleted" if "deleted" in shown else shown)
    entries = [tuple(each.split("\t")[:2]) for each in texts(file) if "\t" in each]
    assert entries == [(f"{n}.", name) for name, n in numbers.items() if "." not in n]


@pytest.mark.parametrize("track", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_references_keep_their_clauses(seed, track):
    chance = random.Random(seed)
    original = edited = generated_contract(chance)
    for step in range(3):
        edited = edited_at_random(edited, chance, step, track)
    assert documents.check(edited) == []
    assert_numbers_are_true(documents.accept(edited))
    if track:
        assert documents.diff(original, documents.reject(edited)).changes == []
