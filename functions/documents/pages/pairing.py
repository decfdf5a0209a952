"""`pair_pages`: the pages of two printed versions of a file, each beside its counterpart."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from functions.documents.compare.alignment import align
from functions.documents.errors import UnreadableFile
from functions.documents.opc.package import Package
from functions.documents.pages.flow import Edits, Flow
from functions.documents.pages.judging import Judge
from functions.documents.pages.matching import Matching
from functions.documents.pages.pairs import MOST_PAGES, PagePair, PagePairs, PairedPage
from functions.documents.pages.printed import PrintedPage, printed_pages, set_running_lines_apart
from functions.documents.pages.words import equate_graphics, key_of
from functions.documents.pdf.reading import UnreadablePdf, open_pdf
from functions.documents.slides.comparing.alignment import Slide, align_slides, slides_in
from ontology.errors import LimitExceeded


def pair_pages(before: bytes, after: bytes, decks: tuple[Package, Package] | None) -> PagePairs:
    """Pair the pages of two PDFs. If they were printed from `decks`, the diff's slides decide."""
    try:
        with open_pdf(before) as old, open_pdf(after) as new:
            if (count := max(len(old), len(new))) > MOST_PAGES:
                raise LimitExceeded(f"One has {count:,} pages, and the most is {MOST_PAGES}.")
            return (decks and _paired_slides(old, new, *decks)) or _paired_pages(old, new)
    except UnreadablePdf as error:
        raise UnreadableFile(f"One of them {error.fault}.") from None


def _paired_pages(old: Any, new: Any) -> PagePairs:
    pages = (printed_pages(each, range(1, len(each) + 1)) for each in (old, new))
    return PagePairs("page", (len(old), len(new)), list(_Pairer(*pages).pages()))


def _paired_slides(old: Any, new: Any, old_deck: Package, new_deck: Package) -> PagePairs | None:
    had, has = _printed_slides(old_deck, old), _printed_slides(new_deck, new)
    if not (had and has):
        return None
    pairer = _Pairer(printed_pages(old, had), printed_pages(new, has))
    counts = len(slides_in(old_deck)), len(slides_in(new_deck))
    return PagePairs("slide", counts, list(pairer.slides(old_deck, new_deck)))


def _printed_slides(deck: Package, document: Any) -> list[int]:
    """Return the number of the slide on each page, or none if the pages do not fit the deck."""
    slides = slides_in(deck)
    shown = [x for x in slides if deck.xml(x.part).get("show") not in ("0", "false")]
    printed = next((each for each in (shown, slides) if len(each) == len(document)), [])
    return [each.number for each in printed]


class _Pairer:
    def __init__(self, old: list[PrintedPage], new: list[PrintedPage]) -> None:
        equate_graphics(word for page in (*old, *new) for word in page.words)
        set_running_lines_apart(old, new)
        self._old, self._new = old, new
        self._kept_running_lines = _running_lines(old) & _running_lines(new)

    def slides(self, old: Package, new: Package) -> Iterator[PagePair]:
        old_pages, new_pages = ({x.number: x for x in each} for each in (self._old, self._new))
        for had, has, is_moved in align_slides(old, new):
            before, after = (
                old_pages.get(had.number if had else 0),
                new_pages.get(has.number if has else 0),
            )
            if before and after:
                yield replace(self._two_slides(before, after), is_moved=is_moved)
                continue
            sides = _side(had, before), _side(has, after)
            if had and has:
                yield PagePair("changed" if before or after else "hidden", *sides, is_moved)
            else:
                yield PagePair("new" if has else "removed", *sides)

    def pages(self) -> Iterator[PagePair]:
        """Pair the pages that have the same lines, and let the text flow through those between."""
        old: list[PrintedPage] = []
        new: list[PrintedPage] = []
        moved: list[PagePair] = []
        for had, has, is_moved in align(self._old, self._new, [lambda x: x.key], lambda *_: 0):
            if not (had and has):
                old += [had] if had else []
                new += [has] if has else []
            elif is_moved:
                moved += (replace(each, is_moved=True) for each in self._flowing([had], [has]))
            else:
                yield from (*self._flowing(old, new), *moved, *self._flowing([had], [has]))
                old, new, moved = [], [], []
        yield from (*self._flowing(old, new), *moved)

    def _two_slides(self, old: PrintedPage, new: PrintedPage) -> PagePair:
        flow = Flow([old], [new])
        [facing] = flow.facings()
        edits = facing.old_edits, facing.new_edits
        return self._judge(old, new, edits, flow.matching).as_slides()

    def _flowing(self, old: list[PrintedPage], new: list[PrintedPage]) -> Iterator[PagePair]:
        flow, follows_a_change = Flow(old, new), False
        for each in flow.facings():
            if each.old and each.new:
                edits = each.old_edits, each.new_edits
                judge = self._judge(each.old, each.new, edits, flow.matching)
                pair = judge.as_flowing(follows_a_change=follows_a_change)
            else:
                sides = (page.with_marks() if page else None for page in (each.old, each.new))
                pair = PagePair("new" if each.new else "removed", next(sides), next(sides))
            follows_a_change |= pair.stands_out
            yield pair

    def _judge(
        self, old: PrintedPage, new: PrintedPage, edits: tuple[Edits, Edits], matching: Matching
    ) -> Judge:
        return Judge(old, new, edits, matching, self._kept_running_lines)


def _running_lines(pages: Sequence[PrintedPage]) -> set[Hashable]:
    return {key_of(line) for page in pages for line in page.running}


def _side(slide: Slide | None, page: PrintedPage | None) -> PairedPage | None:
    if page:
        return page.with_marks()
    return PairedPage(slide.number, None) if slide else None
