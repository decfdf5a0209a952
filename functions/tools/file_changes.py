"""Lists every change inside one file, for the tools that show a plan or an entry."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from functions.execution.protocol.inspection import Page
from functions.present.file_changes import page_title, whole_line
from functions.tools import replies
from functions.tools.definition import Call
from functions.tools.replies import Reply
from ontology.plan import Plan

ChangesIn = Annotated[
    str | None, Field(description="A file, as Type/key/property: list every change inside it.")
]
Offset = Annotated[NonNegativeInt, Field(description="How many to skip, as the last page said.")]

_CHANGES_A_PAGE = 200
# Both texts of a part must fit in one reply, even if every character has to be escaped.
_PART_LENGTH = 800


def changes_reply(call: Call, source: Plan | str, file: str, offset: int) -> Reply:
    """Return a page of the changes in one file of a plan, or of the entry with this id."""
    # One more than fits, by which `for_page` knows that there is a next page.
    wanted = Page(offset, _CHANGES_A_PAGE + 1, longest=None, part_length=_PART_LENGTH)
    page = call.project.page_of_changes(source, file, wanted)
    items = ([whole_line(each)] for each in page.changes)
    return replies.for_page(page_title(page), items, offset, _CHANGES_A_PAGE)
