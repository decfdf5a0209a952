"""Chooses the reader for a story."""

from functions.documents.opc.xml import namespace_of, tag_of
from functions.documents.paragraphs.reader import StoryReader
from functions.documents.paragraphs.story import Story
from functions.documents.slides.reading.reader import SlideReader
from functions.documents.word.reading.reader import WordReader


def reader_of(story: Story) -> StoryReader:
    """Return the reader that knows the story's format."""
    if "wordprocessingml" in namespace_of(story.root):
        return WordReader(story)
    if tag_of(story.root) in ("sld", "sldLayout", "sldMaster"):
        return SlideReader(story)
    return StoryReader(story)
