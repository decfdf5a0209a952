"""Answers the host's request for the text of one file, which is to be searched."""

from functions.documents.reading.extraction import extract
from functions.execution.protocol.extraction import Extracted, extracted_texts
from functions.execution.protocol.messages import Failure, Report
from functions.execution.worker.inspection.job import explained
from functions.execution.worker.inspection.versions import Version
from ontology.client.backend import Backend
from ontology.errors import LimitExceeded, StorageError

_MOST_CHARACTERS = 50_000_000
_LONGEST_PROBLEM = 400


def extract_text(body: bytes, backend: Backend) -> tuple[Report, bytes]:
    """Return the report and the `Extracted` for a file's rid.

    The report has a failure only if the fault may not lie with the file.
    """
    try:
        return Report(), extracted_texts.dump_json(_extracted(Version(body.decode(), backend)))
    except StorageError:
        return Report(Failure.of(StorageError("Its content could not be fetched."))), b""
    except (MemoryError, OSError, ImportError) as error:
        reason = f"The worker that read it failed ({type(error).__name__})."
        return Report(Failure.of(LimitExceeded(reason))), b""
    except Exception as error:  # Whatever the cause, the searcher must be told of this file.
        return Report(), extracted_texts.dump_json(Extracted(problem=_problem(explained(error))))


def _extracted(file: Version) -> Extracted:
    found = extract(file.fetch())
    if sum(map(len, found.passages)) > _MOST_CHARACTERS:
        raise LimitExceeded(f"The file has over {_MOST_CHARACTERS:,} characters. Split it.")
    passages = "\0".join(map(_storable, found.passages))
    return Extracted(passages, found.omission and _problem(found.omission), found.is_plain)


def _problem(sentences: str) -> str:
    return _storable(sentences[:_LONGEST_PROBLEM])


def _storable(text: str) -> str:
    """Return a text without NULs, and without the halves of characters that a PDF may have."""
    return text.replace("\0", " ").encode(errors="replace").decode()
