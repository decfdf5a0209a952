"""Checks the reason that a reviewer gives for rejecting a proposal, or for leaving objects out."""

import unicodedata

from ontology.errors import InvalidValue, brief


def checked_reason(reason: object) -> str | None:
    """Return the reason, or None if there is nothing in it to read. It may be in any script."""
    if reason is None:
        return None
    if not isinstance(reason, str):
        raise InvalidValue(f"A decision needs a reason as text, and not {brief(reason)}.")
    categories = {each: unicodedata.category(each) for each in reason if not each.isspace()}
    if controls := [each for each, category in categories.items() if category in ("Cc", "Cs")]:
        raise InvalidValue(
            f"A decision needs a reason without control characters, and this one has "
            f"U+{ord(controls[0]):04X}. Nothing was done. Type it again."
        )
    # Persian and emoji need the invisible joiners of the category Cf, which say nothing alone.
    return reason if set(categories.values()) - {"Cf", "Mn"} else None
