"""Tells cheaply whether two files may differ in anything that is not the text of a story."""

from lxml import etree

from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import tag_of, word_attribute
from functions.documents.word.parts import have_same_xml
from functions.documents.word.redlining.carrying import IN_THE_TEXT


def differs_outside_the_text(old: Package, new: Package) -> bool:
    """Return whether styles, settings, comments or anything else of that kind may differ."""
    parts = _other_parts(new)
    if parts != _other_parts(old) or _settings_in_stories(old) != _settings_in_stories(new):
        return True
    return not all(have_same_xml(old, each, new, each) for each in parts)


def _other_parts(package: Package) -> set[str]:
    """Return the parts that are neither stories, nor pictures or the like in them."""
    tracked = {*IN_THE_TEXT, "officeDocument", "header", "footer", "footnotes", "endnotes"}
    direct = {
        each.target
        for owner in (ROOT, package.main)
        for each in package.relationships(owner)
        if not each.is_external and each.target in package and each.type not in tracked
    }
    return direct.union(*map(package.reachable_from, direct))


def _settings_in_stories(package: Package) -> list[bytes]:
    """Return the XML of the pages' background, and of the lines above footnotes and endnotes."""
    found = [each for each in package.xml(package.main) if tag_of(each) != "body"]
    for part in package.related(package.main, "footnotes", "endnotes"):
        found += (each for each in package.xml(part) if word_attribute(each, "type"))
    return [etree.tostring(each) for each in found]
