"""Pairs the headers and footers of two versions by the sections that show them."""

from functions.documents.compare.alignment import LAST_RESORT, align
from functions.documents.opc.package import Package
from functions.documents.opc.xml import ancestor_of, tag_of, word_attribute

_Shown = dict[tuple[str, str | None], str]
"""The part that a section shows as each of its headers and footers, its own or an earlier one's."""


class Headers:
    def __init__(self, old: Package, new: Package) -> None:
        before, after = _sections(old), _sections(new)
        self.pairs = _paired(before, after)
        """The old part that each new header or footer takes the place of, if there is one."""
        as_old = [{role: self.pairs[part] for role, part in each.items()} for each in after]
        is_one_to_one = len(set(self.pairs.values())) == len(self.pairs)
        self.are_the_same_ones = is_one_to_one and as_old == before
        """Whether each section shows the same headers. Word cannot track which ones it shows."""


def _paired(before: list[_Shown], after: list[_Shown]) -> dict[str, str | None]:
    if len(before) == len(after):
        sections = list(zip(before, after, strict=True))
    else:
        aligned = align(before, after, [lambda x: frozenset(x.items())], lambda a, b: LAST_RESORT)
        sections, former = [], before[0] if before else {}
        for each in aligned:
            former = former if each.old is None else each.old
            sections += [] if each.new is None else [(former, each.new)]
    pairs: dict[str, str | None] = {}
    for former, shown in sections:
        for role, part in shown.items():
            if pairs.get(part) is None:
                pairs[part] = former.get(role)
    return pairs


def _sections(package: Package) -> list[_Shown]:
    sections: list[_Shown] = [{}]
    for section in package.xml(package.main).iter("{*}sectPr"):
        if ancestor_of(section, "sectPrChange") is None:
            references = list(section.iterchildren("{*}headerReference", "{*}footerReference"))
            parts = zip(references, package.targets_of(package.main, references), strict=True)
            own = {(tag_of(x), word_attribute(x, "type")): part for x, part in parts if part}
            sections.append(sections[-1] | own)
    return sections[1:]
