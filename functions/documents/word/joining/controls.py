"""Frees inserted content controls from the document that they came from."""

from functions.documents.editing.copying import relationship_ids_in
from functions.documents.opc.package import Package
from functions.documents.opc.xml import Element, ensure_in_order, remove, word_attribute
from functions.documents.word.parts import ensure_part


def detach_controls(source: Package, package: Package, roots: list[Element]) -> None:
    """Bring the controls' prompts, and unbind them, or Word would show the destination's data."""
    theirs, ours = _building_blocks(source), _building_blocks(package)
    for root in roots:
        for binding in list(root.iter("{*}dataBinding")):
            remove(binding)
        for placeholder in list(root.iter("{*}placeholder")):
            if (name := word_attribute(placeholder.find("{*}docPart"))) in ours:
                continue
            if name in theirs and not relationship_ids_in(source, theirs[name]):
                ours[name] = prompt = theirs[name]
                # Building blocks have styles and lists of their own, which stay behind.
                for use in list(prompt.iter("{*}style", "{*}pStyle", "{*}rStyle", "{*}numPr")):
                    remove(use)
                glossary = ensure_part(source, package, "glossaryDocument")
                ensure_in_order(glossary, "docParts", ["background", "docParts"]).append(prompt)
            else:
                remove(placeholder)


def _building_blocks(package: Package) -> dict[str | None, Element]:
    return {
        word_attribute(block.find("{*}docPartPr/{*}name")): block
        for part in package.related(package.main, "glossaryDocument")
        for block in package.xml(part).iterfind("{*}docParts/{*}docPart")
    }
