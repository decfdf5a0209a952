"""`compare_decks`: the diff of two decks."""

from collections.abc import Iterator

from functions.documents.addresses import WHOLE_FILE, Address, Only
from functions.documents.compare import phrases
from functions.documents.compare.alignment import Aligned
from functions.documents.compare.changes import Alert
from functions.documents.compare.comparison import CompareEmbedded, Comparison
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.compare.units import excerpt
from functions.documents.compare.versions import PART, Version
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.drawing.comparing.shapes import LAYERS
from functions.documents.opc.package import Package
from functions.documents.paragraphs.comparing.blocks import text_in
from functions.documents.slides.comparing.alignment import (
    Slide,
    align_layouts,
    align_slides,
)
from functions.documents.slides.comparing.markup import SLIDE_ID, SLIDES
from functions.documents.slides.deck import name_of
from ontology.errors import counted

_PRESENTATION = Address.of(Only("presentation"))
_SHARED_MASTERS = {"notesMaster": "notes master", "handoutMaster": "handout master"}
Layout = tuple[Package, str]


def compare_decks(old: Package, new: Package, embedded: CompareEmbedded) -> Comparison:
    """Compare two decks."""
    comparison = Comparison(old, new, PACKAGE | DRAWING | SLIDES, embedded)
    slides = align_slides(old, new)
    layouts = {type: align_layouts(old, new, type) for type in ("slideMaster", "slideLayout")}
    _name_slides(comparison, slides)
    for type, aligned in layouts.items():
        _name_layouts(comparison, aligned, type)
    for version in (comparison.old, comparison.new):
        _name_other_parts(version)
    for each in slides:
        _compare_slides(comparison, each)
    for type, aligned in layouts.items():
        for layout in aligned:
            _compare_layouts(comparison, layout, type)
    _report_new_layouts(comparison, [each for aligned in layouts.values() for each in aligned])
    _compare_shared_masters(comparison)
    comparison.run()
    comparison.report.alerts += _protection_alerts(old, new)
    return comparison


def _name_slides(comparison: Comparison, slides: list[Aligned[Slide]]) -> None:
    """Give each pair of slides one name, by which links and sections then refer to both."""
    for old, new, _ in slides:
        name = f"slide {new.number}" if new else f"the deleted slide {old.number if old else ''}"
        for version, slide in ((comparison.old, old), (comparison.new, new)):
            if slide:
                version.aliases[PART][slide.part] = name
                version.aliases[SLIDE_ID][slide.id or ""] = name
                if not (old and new):
                    version.unpaired.add(name)


def _name_layouts(comparison: Comparison, layouts: list[Aligned[Layout]], type: str) -> None:
    for old, new, _ in layouts:
        if either := new or old:
            version = comparison.new if new else comparison.old
            name = f"{version.address_of(either[1])} {name_of(*either)!r}".removesuffix(" ''")
            name = name if new else f"the deleted {name}"
            for version, layout in ((comparison.old, old), (comparison.new, new)):
                if layout:
                    version.aliases[PART][layout[1]] = name
                    if not (old and new):
                        version.unpaired.add(name)


def _name_other_parts(version: Version) -> None:
    package = version.package
    version.addresses[package.main] = _PRESENTATION
    for type, name in _SHARED_MASTERS.items():
        for part in package.related(package.main, type):
            version.aliases[PART][part] = name
            version.addresses[part] = Address.of(Only(name))


def _compare_slides(comparison: Comparison, slides: Aligned[Slide]) -> None:
    old, new, is_moved = slides
    if old and new:
        address = comparison.new.address_of(new.part)
        if is_moved:
            comparison.add(address, "structure", None, f"{_named(old)} moved to {new.number}")
        comparison.compare_parts(old.part, new.part, "slide", address)
    elif old:
        address = comparison.old.address_of(old.part)
        comparison.add(address, "structure", None, _deleted(comparison.old, old))
        # No library drops a slide by accident, so what was on it is no loss.
        comparison.not_counted[0].update(_account_for(comparison.old, old.part))
    elif new:
        _report_new_slide(comparison, new)
        comparison.not_counted[1].update(_account_for(comparison.new, new.part))


def _report_new_slide(comparison: Comparison, slide: Slide) -> None:
    """Report a slide in one line that has all its text, and then its charts and its like."""
    version, package = comparison.new, slide.package
    root, address = version.root(slide.part), version.address_of(slide.part)
    tree = root.find("p:cSld", "p:spTree")
    shapes = [phrases.describe(each) for each in tree.claim(*LAYERS)] if tree else []
    notes = [text_in(version.root(each)) for each in package.related(slide.part, "notesSlide")]
    background = root.find("p:cSld", "p:bg")
    extras = [background, *root.claim("p:transition", "mc:AlternateContent", "p:timing")]
    effects = map(phrases.describe, filter(None, extras))
    contents = "; ".join([*shapes, *effects, *(f"the notes {each!r}" for each in notes if each)])
    state = " as a hidden slide" if root.value("show") == "0" else ""
    for layout in package.related(slide.part, "slideLayout"):
        state += f" on the layout {name_of(package, layout)!r}"
    phrase = f"{_named(slide)} added{state}" + (f", with {contents}" if contents else "")
    comparison.add(address, "structure", None, phrase)
    comparison.account_for(root.copy(), address, is_added=True)
    comments = [each for each in package.relationships(slide.part) if each.type == "comments"]
    comparison.compare_relationships([], comments, address)
    _report_smartart_copies(comparison, slide)


def _report_smartart_copies(comparison: Comparison, slide: Slide) -> None:
    """Report the text that a new slide's SmartArt is drawn with, if its data does not have it."""
    version, package = comparison.new, slide.package
    data = (text_in(version.root(each)) for each in package.related(slide.part, "diagramData"))
    known = {line for text in data for line in text.split("\n")}
    for part in package.related(slide.part, "diagramDrawing"):
        for line in text_in(version.root(part)).split("\n"):
            if line.strip() and line not in known:
                comparison.add(version.address_of(part), "text", None, line)


def _compare_layouts(comparison: Comparison, layouts: Aligned[Layout], type: str) -> None:
    old, new, _ = layouts
    if old and new:
        comparison.compare_parts(old[1], new[1], type, _PRESENTATION)
    elif old:
        version, part = comparison.old, old[1]
        name = version.aliases[PART][part].removeprefix("the deleted ")
        comparison.add(version.address_of(part), "structure", None, f"{name} deleted")
        comparison.not_counted[0].update(_account_for(version, part))


def _report_new_layouts(comparison: Comparison, layouts: list[Aligned[Layout]]) -> None:
    """Report each new master in one line with its layouts, and each other new layout in its own.

    Text is shown unless the old masters and layouts have it too, as they do the usual prompts.
    """
    version, package = comparison.new, comparison.new.package
    added = [new[1] for old, new, _ in layouts if new and not old]
    if not added:
        return
    known = set(_lines_in(comparison.old, [old[1] for old, _, _ in layouts if old]))
    own = {part: [x for x in package.related(part, "slideLayout") if x in added] for part in added}
    with_master = {each for parts in own.values() for each in parts}
    for part in added:
        comparison.not_counted[1].update(_account_for(version, part))
        if part in with_master and not own[part]:
            continue
        themes = (package.xml(each).get("name", "") for each in package.related(part, "theme"))
        details = [f"the theme {each!r}" for each in themes]
        details += (version.aliases[PART][each] for each in own[part])
        if lines := [each for each in _lines_in(version, [part, *own[part]]) if each not in known]:
            details.append(f"the text {' / '.join(lines)!r}")
        phrase = f"{version.aliases[PART][part]} added"
        phrase += f", with {'; '.join(details)}" if details else ""
        comparison.add(version.address_of(part), "structure", None, phrase)


def _lines_in(version: Version, parts: list[str]) -> list[str]:
    """Return the distinct lines of text in these parts."""
    lines = (line.strip() for part in parts for line in text_in(version.root(part)).split("\n"))
    return list(dict.fromkeys(filter(None, lines)))


def _compare_shared_masters(comparison: Comparison) -> None:
    for type, name in _SHARED_MASTERS.items():
        packages = comparison.old.package, comparison.new.package
        old, new = (each.related(each.main, type) for each in packages)
        if old and new:
            comparison.compare_parts(old[0], new[0], type, _PRESENTATION)
        elif old or new:
            version = comparison.new if new else comparison.old
            comparison.add(
                _PRESENTATION, "setting", None, f"{name} {'added' if new else 'removed'}"
            )
            version.unpaired.add(name)
            _account_for(version, (old or new)[0])


def _account_for(version: Version, part: str) -> set[str]:
    """Note that a part has been reported along with all that it owns, and return those parts."""
    owned = version.owned_by(part)
    version.accounted_for |= owned
    return owned


def _deleted(version: Version, slide: Slide) -> str:
    """Say that a slide was deleted. One with no title must not pass for a blank one."""
    count = sum(
        1 for _ in version.root(slide.part).element.iter("{*}sp", "{*}pic", "{*}graphicFrame")
    )
    contents = f", with {counted(count, 'shape')}" if count and not slide.title else ""
    return f"{_named(slide)} deleted{contents}"


def _named(slide: Slide) -> str:
    return (
        f"slide {slide.number} {excerpt(slide.title)}" if slide.title else f"slide {slide.number}"
    )


def _protection_alerts(old: Package, new: Package) -> Iterator[Alert]:
    had, has = (
        [dict(each.items()) for each in package.xml(package.main).iter("{*}modifyVerifier")]
        for package in (old, new)
    )
    if had != has:
        what = "changed" if had and has else "added" if has else "removed"
        yield Alert(WHOLE_FILE, f"The deck's password against changes is {what}.")
