"""`merge_decks`: carries the changes of one version of a deck onto another."""

from functions.documents.drawing.merging.mergers import add_drawing_mergers
from functions.documents.merging.three_way import ThreeWay
from functions.documents.merging.trees import TreeMerger
from functions.documents.slides.merging import comments, shows
from functions.documents.slides.merging.designs import Designs
from functions.documents.slides.merging.markup import DECK_MARKUP, DECK_ORDERS
from functions.documents.slides.merging.pages import PageMerger
from functions.documents.slides.merging.sections import Sections
from functions.documents.slides.merging.slide_list import SlideList

_MERGED_ELSEWHERE = ("slide", "slideMaster", "notesMaster")


def merge_decks(three_way: ThreeWay) -> None:
    """Merge the slides of a deck, its masters and layouts, and its own settings.

    Both sides hand out the same ids to different things. So the ids in private copies of the base
    and the source are first changed to the target's, and then elements can be compared as they are.
    """
    three_way = three_way.with_copies(three_way.base.copy(), three_way.source.copy())
    trees = TreeMerger(three_way, DECK_MARKUP, orders=DECK_ORDERS)
    add_drawing_mergers(trees)
    pages = PageMerger(trees)
    designs = Designs(trees)
    slides = SlideList(trees)
    sections = Sections(three_way, slides.slots)
    comments.renumber_comments(three_way)
    shows.renumber_custom_shows(three_way)

    designs.merge(pages)
    slides.merge(pages)
    _merge_presentation(trees)
    slides.arrange(sections.fill(slides.ids))
    comments.update_authors(three_way.target)
    three_way.carrier.drop_unused()
    slides.remove_deleted()
    designs.finish()


def _merge_presentation(trees: TreeMerger) -> None:
    versions = trees.base, trees.source, trees.target
    trees.merge(*(each.root(each.package.main) for each in versions))
    base, source, target = (each.package.main for each in versions)
    trees.parts.merge_related(base, source, target, skip=_MERGED_ELSEWHERE)
