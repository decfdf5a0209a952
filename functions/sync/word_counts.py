"""Counts the words of files, to tell how alike they are. A worker extracts their text."""

from collections import Counter
from functools import partial

from functions.actions.diffs.comparison import read_planned
from functions.sync.disk.errors import Waiting
from functions.sync.rounds import Round, upload
from functions.sync.steps import FileState
from ontology.query.words import words_in
from ontology.store.search.file_text import FileText, unpack


def word_counts(round_: Round, old: FileState, new: FileState) -> tuple[Counter[str], Counter[str]]:
    """Count the words of `old`'s base and of `new`'s file. One that cannot be read has none."""
    reader = round_.new_store().live
    try:
        before = round_.read_stored(str(old.base or old.project), old.filename)
        files = [upload(reader, before, old.filename), round_.upload_from_folder(new, reader)]
    except Waiting:
        return Counter(), Counter()
    old_words, new_words = (
        Counter(words_in([unpack(x.packed)] if isinstance(x, FileText) and x.packed else []))
        for x in round_.inspector.extract(files, partial(read_planned, reader))
    )
    return old_words, new_words
