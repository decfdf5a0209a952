"""`copy_slide`, `move_slide` and `delete_slide`. Slides are numbered from 1."""

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.slides.editing.importing import KEPT_CURRENT, importer_for
from functions.documents.slides.editing.slide_list import Deck
from ontology.errors import InvalidValue


def copy_slide(
    file: File, number: int | list[int] | range, to: int | None = None, source: File | None = None
) -> Edited:
    """Copy slide `number`, without its comments. The copy becomes slide `to`, or else the next.

    With `source`, slide `number` of that deck is brought in, by default at the end. It is put on
    the layout that has the same name and placeholders, or else brings its own. A list or a range
    of numbers brings several slides, and keeps the links between them.
    """
    edit = Edit(file)
    deck = edit.package.view(Deck)
    if source is not None:
        numbers = number if isinstance(number, list | tuple | range) else [number]
        notes = importer_for(edit.package, source).bring(numbers, deck.new_number(to))
        given = set(file.notes if isinstance(file, Edited) else ())
        new = [each for each in dict.fromkeys(notes) if each not in given]
        return edit.result(new, current=KEPT_CURRENT)
    if isinstance(number, list | range):
        raise InvalidValue("To copy several slides within a deck, pass it as `source` too.")
    deck.copy(number)
    if to is not None:
        deck.move(number + 1, to)
    return edit.result()


def move_slide(file: File, number: int, to: int) -> Edited:
    """Move slide `number`, so that it becomes slide `to`."""
    edit = Edit(file)
    Deck(edit.package).move(number, to)
    return edit.result()


def delete_slide(file: File, number: int) -> Edited:
    """Delete slide `number`, with its notes and whatever only it used."""
    edit = Edit(file)
    Deck(edit.package).delete(number)
    return edit.result()
