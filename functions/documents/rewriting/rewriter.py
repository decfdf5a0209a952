"""Gives one paragraph or string a new text, and keeps its formats, links, fields and anchors."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from functions.documents.editing.new_paragraphs import append_run, usual_format
from functions.documents.errors import CannotEdit
from functions.documents.labels.label import string_of
from functions.documents.opc.xml import Element, ancestor_of, remove, tag_of
from functions.documents.paragraphs.arranging import Arrangement, remove_emptied
from functions.documents.paragraphs.differences import changes_between
from functions.documents.paragraphs.drafting import PlainDraft
from functions.documents.paragraphs.editor import TextEditor, listed_places
from functions.documents.paragraphs.inline import splits_for_objects
from functions.documents.paragraphs.marks import BadMarks, Draft, Marks, marked_text
from functions.documents.paragraphs.markup import markup_of
from functions.documents.paragraphs.paragraph import Paragraph, pieces_in, text_of
from functions.documents.paragraphs.runs import Runs, Span, Writer, can_overwrite, overwrite
from functions.documents.paragraphs.segments import Group, Kind, Segment, structure_of
from ontology.errors import InvalidValue, brief, listing

_WRAPPERS = {"ins", "smartTag", "smartTagPr", "attr"}
_USE_MARKS = "To say which words have which, use passages and set_text with marked=True."
_GUESSED = f"New words at {{}} replace some in several formats, and got the plainest. {_USE_MARKS}"
_LOST = f"A link, a field or a control's value at {{}} went with its words. {_USE_MARKS}"
_WRITTEN_AS_TEXT = "The marks for {} were written as text. To apply them, pass marked=True."
_DROPPED = (
    "The text for {} lacks marks that the passage had. A format, link or field is gone with its "
    "mark. A footnote or a picture stays, after the words that were before it."
)


class Rewriter:
    """Rewrites paragraphs and strings, and collects notes on what it could not keep."""

    def __init__(self, editor: TextEditor, marked: bool = False) -> None:
        self.editor = editor
        self.marked = marked
        self._places_by_note: dict[str, list[str]] = defaultdict(list)

    def read(self, content: Element) -> str:
        """Return the text of a paragraph or a string, in the form that new text has."""
        return marked_text(content) if self.marked else text_of(content)

    def write_paragraph(self, paragraph: Paragraph, text: str) -> None:
        """Rewrite a paragraph. A copy for older programs gets no notes."""
        self.editor.changing(paragraph.story)
        for each in splits_for_objects(paragraph.element):
            self.editor.split_before(each)
        place = "" if paragraph.is_copy else str(paragraph.address)
        self._write(paragraph.element, text, place, partial(self.editor.write, paragraph.story))

    def write_string(self, string: Element, text: str, place: str) -> None:
        """Rewrite the string of a cell or a label."""
        self._write(string, text, place, overwrite)

    def check_has_no_marks(self, text: str, place: str) -> None:
        """Refuse marks in the text for something that is new, and so has none."""
        if self.marked:
            self._marked_draft(structure_of(string_of("")), text, place)

    def notes(self) -> Iterator[str]:
        for note, places in self._places_by_note.items():
            yield note.format(listed_places(places))

    def _write(self, content: Element, text: str, place: str, write: Writer) -> None:
        root = structure_of(content)
        draft = self._marked_draft(root, text, place) if self.marked else None
        if not root.text:
            _fill(content, draft.text if draft else text, write)
            return
        if all(tag_of(each) == "t" for each in content):  # A cell or a comment with no formats.
            write(Runs(content).spans(0, len(root.text)), draft.text if draft else text)
            return
        draft = draft or self._plain_draft(root, text, place)
        kept = set(draft.sources())
        groups = [x for x, _ in root.descendants() if isinstance(x, Group) and x not in kept]
        leaves_a_run = not draft.text and not groups
        for elements, new in Arrangement(content, draft).texts:
            _write_runs(elements, new, place, write, leaves_a_run)
        for each in reversed(groups):
            remove_emptied(each)

    def _plain_draft(self, root: Group, text: str, place: str) -> Draft:
        plain = PlainDraft(root, text)
        if "</" in text and Marks(root).are_in(text):
            self._note(_WRITTEN_AS_TEXT, place)
        kept = set(plain.draft.sources())
        lost = {x.kind for x, _ in root.descendants() if isinstance(x, Group) and x not in kept}
        if text and lost & {Kind.LINK, Kind.FIELD, Kind.CONTROL}:
            self._note(_LOST, place)
        elif plain.is_guess:
            self._note(_GUESSED, place)
        return plain.draft

    def _marked_draft(self, root: Group, text: str, place: str) -> Draft:
        marks = Marks(root)
        try:
            draft = marks.read(text)
        except BadMarks as error:
            raise InvalidValue(
                f"The text for {place} {error}. The passage is {_shown(str(marks))}."
            ) from None
        kept = set(draft.sources())
        dropped: list[Segment | Group] = [each for each in marks.numbers if each not in kept]
        for each in dropped:
            is_control = isinstance(each, Group) and each.kind is Kind.CONTROL
            if is_control and text and f"<{marks.numbers[each]}>" not in text:
                raise InvalidValue(
                    f"The text for {place} lacks <{marks.numbers[each]}>, which is a "
                    f"{Kind.CONTROL} and would be emptied. The passage is {_shown(str(marks))}."
                )
        if dropped and text and place:
            self._note(_DROPPED, f"{place} ({listing([f'<{marks.numbers[x]}>' for x in dropped])})")
        return draft

    def _note(self, note: str, place: str) -> None:
        if place:
            self._places_by_note[note].append(place)


def _shown(text: str) -> str:
    return repr(text) if len(text) < 1000 else brief(text)


def _write_runs(
    elements: list[Element], new: str, place: str, write: Writer, leaves_a_run: bool
) -> None:
    """Change the words of some runs. A run that is left, though empty, remembers the format."""
    runs = Runs(elements)
    for start, end, words in reversed(changes_between(runs.text, new)):
        spans = sorted(runs.spans(start, end), key=_unfit_for_new_words)
        if not can_overwrite(spans) and any(each.role == "notation" for each in spans):
            raise CannotEdit(
                f"The text for {place} changes the structure of the equation {brief(runs.text)}. "
                "Change only its terms, or leave it as it is."
            )
        node = write(spans, words)
        if not (node.text or words or leaves_a_run):
            markup_of(node).remove(node)
    for each in elements:
        _remove_if_hollow(each)


def _remove_if_hollow(element: Element) -> None:
    """Remove a tracked insertion, a tag or a phonetic guide whose words have all gone."""
    names = {tag_of(each) for each in element.iter()}
    is_bare_guide = "ruby" in names and not pieces_in([element])
    if element.getparent() is not None and (is_bare_guide or names <= _WRAPPERS):
        remove(element)


def _unfit_for_new_words(span: Span) -> tuple[bool, bool]:
    """A space may have a stray format, an insertion another author, and ruby a phonetic guide."""
    is_blank = not (span.node.text or "").strip()
    return is_blank, ancestor_of(span.node, "ins", "moveTo", "ruby") is not None


def _fill(paragraph: Element, text: str, write: Writer) -> None:
    """Put text in a paragraph that has none, in the format that typing there would give."""
    if len(paragraph) == 0 and tag_of(paragraph) == "text":
        node = paragraph
    elif (control := paragraph.find("{*}sdt/{*}sdtContent")) is not None:
        properties = paragraph.find("{*}sdt/{*}sdtPr/{*}rPr")
        node = _text_node(control, usual_format(paragraph) if properties is None else properties)
    else:
        node = _text_node(paragraph, usual_format(paragraph))
    write([Span(node, "text", 0, 0)], text)
    for point in paragraph.iterancestors("{*}pt"):  # SmartArt would still take it for a prompt.
        for each in point.iterfind("{*}prSet"):
            each.attrib.pop("phldr", "")


def _text_node(holder: Element, properties: Element | None) -> Element:
    """Return the empty text node that a paragraph or a control has, or else a new one."""
    for node in (*holder.iterfind("{*}t"), *holder.iterfind("{*}r/{*}t")):
        return node
    run = append_run(holder, "", properties)
    holder.extend(holder.findall("{*}endParaRPr"))
    return run[-1]
