"""`copy_slide`, `move_slide` and `delete_slide`. Slides are numbered from 1."""

from functions.documents.files import Edited, File
from functions.documents.opening import Edit
from functions.documents.slides.editing.slide_list import Deck


def copy_slide(file: File, number: int, to: int | None = None) -> Edited:
    """Copy slide `number`, without its comments. The copy becomes slide `to`, or else the next."""
    edit = Edit(file)
    deck = Deck(edit.package)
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
