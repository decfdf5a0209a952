"""What a program records whenever it saves a file. It is nobody's edit, so it is never merged."""

from functions.documents.compare.markup import Markup, names
from functions.documents.compare.names import element_name
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.opc.relationships import ROOT
from functions.documents.opc.xml import remove

RECORDS_OF_SAVING = Markup(
    ignored=names("cp:lastModifiedBy app:Application dcterms:created"),
    ignored_parts=names("thumbnail viewProps"),
)
_PROPERTIES = ("core-properties", "extended-properties", "extendedProperties")


def without_records_of_saving(package: Package) -> Package:
    """Return a copy of a file that does not say who saved it, with what, or how it was shown."""
    package = Package(package.snapshot(), package.filename)
    for owner in (ROOT, package.main):
        listed = package.relationships(owner)
        if ids := [each.id for each in listed if each.type in RECORDS_OF_SAVING.ignored_parts]:
            package.unrelate(owner, ids)
    for part in package.related(ROOT, *_PROPERTIES):
        for each in list(package.changed(part)):
            if element_name(str(each.tag), package.is_strict) in RECORDS_OF_SAVING.ignored:
                remove(each)
    return Package(package.snapshot(), package.filename)


def is_restated(side: Package, base: Package) -> bool:
    """Return whether LibreOffice has taken a file over, and so has spelled its formats anew."""

    def is_from_libreoffice(package: Package) -> bool:
        parts = package.related(ROOT, *_PROPERTIES[1:])
        return any(b"Application>LibreOffice" in package.read(each) for each in parts)

    return is_from_libreoffice(side) and not is_from_libreoffice(base)


def is_saved_by_office(side: Package, base: Package) -> bool:
    """Return whether Office or LibreOffice has saved a file since it was `base`.

    They update the file's properties, which the helpers copy. Of the libraries, only
    openpyxl rewrites those, with a version that Office has never had.
    """
    for part in side.related(ROOT, *_PROPERTIES[1:]):
        try:
            properties = side.xml(part)
        except UnreadableFile:
            return False
        version = properties.findtext("{*}AppVersion", "")
        is_library = "openpyxl" in properties.findtext("{*}Application", "").lower()
        if not is_library and not version.startswith("3."):
            return not all(side.has_same_part(x, base) for x in side.related(ROOT, *_PROPERTIES))
    return False
