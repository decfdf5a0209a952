"""Merges what belongs to the file as a whole: its properties, sensitivity label and ribbon."""

from functions.documents.compare.package_markup import PACKAGE
from functions.documents.merging.three_way import ThreeWay
from functions.documents.merging.trees import TreeMerger
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.workbook.comparing.markup.meaningless import MEANINGLESS

_FIRST_PROPERTY_ID = 2


def merge_properties(three_way: ThreeWay) -> None:
    """Merge all the parts that the package itself leads to, apart from the main one."""
    markup = PACKAGE | MEANINGLESS if three_way.base.kind == "workbook" else PACKAGE
    TreeMerger(three_way, markup).parts.merge_related(ROOT, ROOT, ROOT, skip=["officeDocument"])
    _renumber_custom_properties(three_way.target)


def _renumber_custom_properties(package: Package) -> None:
    """Give the properties new ids if two have the same, as when each side has added one."""
    for part in package.related(ROOT, "custom-properties", "customProperties"):
        ids = [each.get("pid") for each in package.xml(part)]
        if len(set(ids)) < len(ids):
            for id, each in enumerate(package.changed(part), _FIRST_PROPERTY_ID):
                each.set("pid", str(id))
