"""Merges headers and footers, each of which may pass from one section to another."""

from collections import defaultdict

from functions.documents.compare.alignment import text_similarity
from functions.documents.compare.versions import PART
from functions.documents.merging.three_way import CHANGED_AND_DELETED
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.paragraphs.merging.blocks import BlockMerger
from functions.documents.word.merging.annotations import characters_in
from functions.documents.word.redlining.headers import Headers


def merge_headers(trees: TreeMerger, blocks: BlockMerger) -> None:
    """Merge the base's headers and footers, and let each go by one name in all three versions."""
    base, source, target = trees.base, trees.source, trees.target
    in_source, in_target = (_successors(base.package, x.package) for x in (source, target))
    for part in _texts(base.package):
        own, other = in_source.get(part), in_target.get(part)
        for version, name in ((base, part), (source, own), (target, other)):
            if name:
                version.aliases[PART][name] = part
        if own and other:
            trees.parts.merge(part, own, other)
            continue
        was, wanted, has = base.root(part), own and source.root(own), other and target.root(other)
        if (survivor := wanted or has) and blocks.is_changed(was, survivor):
            in_one, in_other = (characters_in(x.element) if x else None for x in (wanted, has))
            trees.three_way.conflict(was.address, in_one, in_other, CHANGED_AND_DELETED)


def _successors(old: Package, new: Package) -> dict[str, str]:
    """Return the new part for each old one: that with its text, or else that in its place."""
    were, are = _texts(old), _texts(new)
    had, has = _by_unique_text(old, were), _by_unique_text(new, are)
    found = {had[each]: has[each] for each in had.keys() & has.keys()}
    taken = set(found.values())
    candidates = defaultdict(list)
    for part, former in Headers(old, new).pairs.items():
        if former and former not in found and part not in taken:
            candidates[former].append(part)
    for former, parts in candidates.items():
        found[former] = max(parts, key=lambda x: text_similarity(were[former], are[x]))
    return found


def _texts(package: Package) -> dict[str, str]:
    parts = package.related(package.main, "header", "footer")
    return {each: characters_in(package.xml(each)) for each in parts}


def _by_unique_text(package: Package, texts: dict[str, str]) -> dict[object, str]:
    parts = defaultdict(list)
    for part, text in texts.items():
        if text:
            parts[package.xml(part).tag, text].append(part)
    return {key: each[0] for key, each in parts.items() if len(each) == 1}
