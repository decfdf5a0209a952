"""Compares sections, which take their headers and footers from the one before if they have none."""

from functions.documents.compare import phrases
from functions.documents.compare.markup import Markup, Term
from functions.documents.compare.nodes import Node
from functions.documents.compare.pairs import Pair, identity_of
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ancestor_of, parent_of, tag_of

_REFERENCES = ("w:headerReference", "w:footerReference")


def claim_inherited(pair: Pair) -> None:
    """Compare each header or footer that one version of a section names and the other inherits."""
    for section, other in ((pair.old, pair.new), (pair.new, pair.old)):
        named = set(map(identity_of, other.children))
        for own in [x for x in section.children if x.name in _REFERENCES]:
            inherited = None if identity_of(own) in named else _inherited(other, own)
            if inherited and _targets(inherited) == _targets(own):
                section.claim_child(own)
                pair.compare_child(*((own, inherited) if section is pair.old else (inherited, own)))


def _inherited(section: Node, like: Node) -> Node | None:
    """Return the nearest earlier section's header or footer for the same pages as another."""
    for earlier in reversed(_neighbours(section)[0]):
        for each in Node(earlier, section.source).children:
            if identity_of(each) == identity_of(like):
                return each
    return None


def _targets(reference: Node) -> list[str]:
    return [each.target for each in reference.relationships.values()]


def _sections(package: Package) -> list[Element]:
    """Return the settings of each section, in order. This is a `Package.view`."""
    return [x for x in package.xml(package.main).iter("{*}sectPr") if _ends_a_section(x)]


def _neighbours(section: Node) -> tuple[list[Element], list[Element]]:
    """Return the sections before one, and those after it."""
    sections = section.source.version.package.view(_sections)
    if section.element not in sections:
        return [], []
    index = sections.index(section.element)
    return sections[:index], sections[index + 1 :]


def _ends_a_section(properties: Element) -> bool:
    is_in_body = ancestor_of(properties, "tc", "txbxContent", "pPrChange") is None
    return is_in_body and tag_of(parent_of(properties)) in ("pPr", "body")


def _describe_break(section: Node) -> str:
    """Return a section break, with the settings in which its section differs from the next."""
    _, later = _neighbours(section)
    if not later:
        return phrases.labelled("section break", phrases.details_of(section))
    following = Node(later[0], section.source)
    named = set(map(identity_of, following.children))
    names = {each.name for each in section.children}
    shared = [x for x in section.children if x.name in _REFERENCES and identity_of(x) not in named]
    lacked = (x for x in following.children if x.name not in (*names, *_REFERENCES))
    on_both_sides = [phrases.describe(each) for each in shared]
    same = {*phrases.details_of(following), *on_both_sides}
    before = [each for each in phrases.details_of(section) if each not in same]
    before += (f"no {phrases.label_of(each)}" for each in lacked)
    sides = {"before it": before, "on both sides": on_both_sides}
    details = "; ".join(f"{side}: {', '.join(each)}" for side, each in sides.items() if each)
    return f"section break ({details})" if details else "section break"


SECTIONS = Markup(terms={"w:sectPr": Term("section", "setting", describe=_describe_break)})
