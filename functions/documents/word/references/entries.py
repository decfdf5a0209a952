"""Writes the entries of a table of contents as Word does, in the format of those that it has."""

from copy import deepcopy

from functions.documents.editing.new_paragraphs import append_run, inherited, paragraph_like
from functions.documents.opc.xml import (
    XML_SPACE,
    Element,
    ancestor_of,
    append_child,
    ensure_in_order,
    parent_of,
    qualified,
    tag_of,
    word_attribute,
)
from functions.documents.paragraphs.paragraph import pieces_of
from functions.documents.paragraphs.runs import Runs, can_overwrite, overwrite
from functions.documents.word.editing.cuts import move_end, move_opening
from functions.documents.word.fields.editing import flag_for_update, unlink, unwrap
from functions.documents.word.fields.text import rewrite
from functions.documents.word.references.contents import NO_ENTRIES, Contents, Entry, Label

_BEFORE_TABS = (
    *("pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr"),
    *("suppressLineNumbers", "pBdr", "shd", "tabs"),
)
_TWIPS_FOR_A_CHARACTER = 110
_TWIPS_FOR_A_LEVEL = 220


def relabel(entry: Entry, old: Label, new: Label) -> bool:
    """Change an entry's number and title where they differ. Return False if that cannot be done."""
    end = len(entry.text)
    if bool(old.number) != bool(new.number) or not old.title:
        changes = [(0, end, "\t".join(filter(None, new)))]
    else:
        changes = [(end - len(old.title), end, new.title)] if old.title != new.title else []
        changes += [(0, len(old.number), new.number)] if old.number != new.number else []
    runs = Runs(entry.paragraph)
    if not all(can_overwrite(runs.spans(start, stop)) for start, stop, _ in changes):
        return False
    for start, stop, text in changes:
        overwrite(runs.spans(start, stop), text)
    return True


def say_there_are_none(contents: Contents, entry: Entry) -> None:
    """Turn the last entry of a table into Word's line for an empty one, which keeps the field."""
    for each in contents.document.references_by_paragraph.get(entry.paragraph, ()):
        if each is not contents.reference:
            unlink(each.field)
    for link in list(entry.paragraph.iter("{*}hyperlink")):
        unwrap(link)
    rewrite([pieces_of(entry.paragraph)], NO_ENTRIES)


def new_entry(contents: Contents, heading: Element, bookmark: str, page: str) -> Element:
    """Return an entry for a heading, not yet placed. Its page number is flagged for update."""
    level, label = contents.headings[heading], contents.label_of(heading)
    model, model_level = _model_for(contents, level, label)
    paragraph = paragraph_like(model.paragraph, "")
    if model_level != level:
        _set_level(contents, paragraph, level)
    if label.number and (model_level != level or "\t" not in model.text):
        _add_tab_stop(paragraph, level, label)
    holder = paragraph
    if "h" in contents.reference.code.switches:
        holder = _append(paragraph, "hyperlink", anchor=bookmark, history="1")
    pieces = [each for each in pieces_of(model.paragraph) if each.text.strip()]
    words, digits = (_format_of(each.node) for each in (pieces[0], pieces[-1]))
    if label.number:
        append_run(holder, label.number, words)
        append_child(_run(holder, digits), "tab")
    append_run(holder, label.title, words)
    if contents.shows_page(level):
        append_child(_run(holder, digits), "tab")
        _append_page(holder, bookmark, page, digits)
    return paragraph


def place(contents: Contents, entry: Element, previous: Element | None) -> None:
    """Put a new entry after another, or else first, and keep it inside the field."""
    field = contents.reference.field
    if previous is not None:
        previous.addnext(entry)
        if field.end is not None and ancestor_of(field.end, "p") is previous:
            move_end(field.end, entry)
        return
    first = contents.models[0].paragraph
    first.addprevious(entry)
    if ancestor_of(field.start, "p") is first:
        move_opening(field, entry)


def _model_for(contents: Contents, level: int, label: Label) -> tuple[Entry, int | None]:
    """Return the entry that is most like a new one, and its level."""
    levels = {x: contents.headings.get(y) for x, y in contents.targets.items() if y is not None}

    def difference(entry: Entry) -> tuple[int, bool]:
        own = levels.get(entry.paragraph) or 10
        return abs(own - level), ("\t" in entry.text) != bool(label.number)

    model = min(contents.models, key=difference)
    return model, levels.get(model.paragraph, level)


def _set_level(contents: Contents, paragraph: Element, level: int) -> None:
    """Give an entry the style of its level, which is made if the document has yet to use it."""
    package, styles = contents.document.package, contents.document.styles
    properties = ensure_in_order(paragraph, "pPr", ["pPr"])
    for stop in properties.findall("{*}tabs/{*}tab"):
        if word_attribute(stop) == "left" and len(parent_of(stop)) > 1:
            parent_of(stop).remove(stop)
    id = word_attribute(styles.named(f"toc {level}"), "styleId")
    for part in package.related(package.main, "styles")[:1] if id is None else ():
        id, root = f"TOC{level}", package.changed(part)
        if all(word_attribute(each, "styleId") != id for each in root):
            _append(
                style := _append(root, "style", type="paragraph", styleId=id),
                "name",
                val=f"toc {level}",
            )
            for base in styles.chain("paragraph", None)[:1]:
                _append(style, "basedOn", val=word_attribute(base, "styleId") or "")
            _append(append_child(style, "pPr"), "ind", left=str((level - 1) * _TWIPS_FOR_A_LEVEL))
    if id is not None:
        ensure_in_order(properties, "pStyle", _BEFORE_TABS).set(qualified(properties, "val"), id)


def _add_tab_stop(paragraph: Element, level: int, label: Label) -> None:
    """Add a stop for the title, which would otherwise go to that of the page number."""
    tabs = ensure_in_order(ensure_in_order(paragraph, "pPr", ["pPr"]), "tabs", _BEFORE_TABS)
    position = level * _TWIPS_FOR_A_LEVEL + (len(label.number) + 1) * _TWIPS_FOR_A_CHARACTER
    tabs.insert(0, _append(tabs, "tab", val="left", pos=str(position)))


def _append_page(holder: Element, bookmark: str, page: str, properties: Element | None) -> None:
    flag_for_update(_append(_run(holder, properties), "fldChar", fldCharType="begin"))
    code = append_child(_run(holder, properties), "instrText")
    code.text = f" PAGEREF {bookmark} \\h "
    code.set(XML_SPACE, "preserve")
    _append(_run(holder, properties), "fldChar", fldCharType="separate")
    append_run(holder, page, properties)
    _append(_run(holder, properties), "fldChar", fldCharType="end")


def _format_of(node: Element) -> Element | None:
    properties = parent_of(node).find("{*}rPr")
    return None if properties is None or tag_of(node) != "t" else inherited(properties)


def _run(holder: Element, properties: Element | None) -> Element:
    run = append_child(holder, "r")
    if properties is not None and len(properties):
        run.append(deepcopy(properties))
    return run


def _append(parent: Element, name: str, /, **attributes: str) -> Element:
    """Add a last child whose attributes are in its namespace, and return it."""
    return append_child(parent, name, **{qualified(parent, x): y for x, y in attributes.items()})
