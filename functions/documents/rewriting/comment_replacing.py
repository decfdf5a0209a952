"""The part of `replace` for comments, which are their authors' words."""

from collections.abc import Iterable, Iterator

from functions.documents.commenting.comment import text_in
from functions.documents.commenting.reading import stored_comments
from functions.documents.editing.notes import Routine
from functions.documents.opc.package import Package
from functions.documents.paragraphs.editor import listed_places
from functions.documents.paragraphs.paragraph import Paragraph
from functions.documents.rewriting.replacements import Found
from functions.documents.rewriting.replacer import Replacer
from functions.documents.run_context import current_run_context
from functions.documents.stories import stories_of

_WHY_LEFT = Routine(
    "It is in a comment, where no change can be tracked. Answer it with add_comment, or reword it "
    "with set_text."
)


class CommentReplacing:
    """Keeps a tracked edit out of comments, and tells whose comments an untracked one changed."""

    def __init__(self, package: Package, replacer: Replacer, track: bool) -> None:
        self._replacer, self._track = replacer, track
        stories = (x for x in package.view(stories_of) if x.address.has("comments") and not track)
        texts = ([each.text for each in story.paragraphs] for story in stories)
        may_match = any(replacer.replacements.is_near(x) for t in texts for x in (*t, "\n".join(t)))
        stored = stored_comments(package) if may_match else []
        user = current_run_context.get().user
        self._of_others = [(x, text_in(x.element)) for x in stored if x.comment.author != user]

    def spares(self, paragraph: Paragraph) -> bool:
        """Return whether a paragraph must be left as it is."""
        return self._track and paragraph.story.address.has("comments")

    def leave(self, paragraph: Paragraph, matches: Iterable[Found]) -> None:
        """Record that these matches in a comment are not replaced."""
        for found in matches:
            self._replacer.leave(found, str(paragraph.address), _WHY_LEFT)

    def notes(self) -> Iterator[str]:
        changed = [
            f"{comment.text_address} (by {comment.author or 'someone unnamed'})"
            for (comment, element, _), text in self._of_others
            if text_in(element) != text
        ]
        if changed:
            yield (
                "This reworded comments that still bear other people's names: "
                f"{listed_places(changed)}. To leave them, match more words, or use set_text."
            )
