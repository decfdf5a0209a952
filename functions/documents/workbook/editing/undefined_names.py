"""Tells a misspelt or translated function from a macro, and notes names that are not defined."""

import difflib
import re
from functools import lru_cache

from functions.documents.workbook.book import Book
from functions.documents.workbook.calculation.engine import english_function_name
from functions.documents.workbook.formulas.mistakes import Mistake
from functions.documents.workbook.formulas.signatures import SIGNATURES
from functions.documents.workbook.formulas.tokens import Kind, Token, tokenize
from functions.documents.workbook.formulas.vocabulary import Vocabulary

_LIKENESS = 0.82
_FROM_OTHER_LANGUAGES = {
    "AVG": "AVERAGE",
    "MEAN": "AVERAGE",
    "STD": "STDEV.S",
    "STDDEV": "STDEV.S",
    "LENGTH": "LEN",
    "SUBSTR": "MID",
    "SUBSTRING": "MID",
    "POW": "POWER",
    "CEIL": "CEILING",
    "IIF": "IF",
    "ISNULL": "ISBLANK",
    "DATEDIFF": "DATEDIF",
    "SPLIT": "TEXTSPLIT",
    "JOIN": "TEXTJOIN",
    "REGEXMATCH": "REGEXTEST",
}


def check_undefined(vocabulary: Vocabulary, token: Token) -> str | None:
    """Return any note on a name or a function that nothing defines. Raise `Mistake` for a slip."""
    if token.kind is Kind.FUNCTION:
        return _check_function(vocabulary, token)
    return (
        f"The formula at {{places}} uses the name {token.text}, and gives an error until that is "
        f"defined. {_mend_for_name(vocabulary.book, token.text)}"
    )


def _mend_for_name(book: Book, name: str) -> str:
    known = [*(each.name for each in book.names), *(each.name for each in book.tables)]
    if near := difflib.get_close_matches(name, known, n=1):
        return f"Did you mean {near[0]}?"
    if name.upper() in SIGNATURES:
        return f"To call the function, write {name.upper()}()."
    if re.fullmatch("[A-Z]{1,2}", name):
        return f"Write a column as {name}:{name}, a range as {name}2:{name}99, and text in quotes."
    return "If it is text, put it in double quotes."


def _check_function(vocabulary: Vocabulary, call: Token) -> str | None:
    name = call.text.removesuffix("(")
    if name.upper() == "TABLE":
        raise Mistake(call, "is how Excel shows a data table", "Write a formula for each cell")
    if vocabulary.has_macros:
        return None
    if tokenize(name)[0].kind is Kind.REFERENCE:
        return f"The formula at {{places}} calls the cell {name}. To multiply, write {name}*(...)."
    if (meant := _likely_meant(name.upper())) and not _is_in_use(vocabulary.book, call):
        mend = f"Did you mean {meant}? If an add-in provides it, write _xludf.{name}"
        raise Mistake(call, "is no function of Excel's, whose names are in English", mend)
    return (
        f"The formula at {{places}} calls {name}, which Excel does not have. It gives #NAME? "
        "unless an add-in or a defined name provides it."
    )


@lru_cache(maxsize=256)
def _likely_meant(name: str) -> str | None:
    if meant := _FROM_OTHER_LANGUAGES.get(name) or english_function_name(name):
        return meant
    swaps = (name[:n] + name[n + 1] + name[n] + name[n + 2 :] for n in range(len(name) - 1))
    near = difflib.get_close_matches(name, SIGNATURES, n=1, cutoff=_LIKENESS)
    return next((each for each in (*swaps, *near) if each in SIGNATURES), None)


def _is_in_use(book: Book, call: Token) -> bool:
    """Return whether a formula in the workbook calls this function already."""
    pattern = re.compile(rb"<(?:\w+:)?f\b[^>]*>[^<]*?(?<![\w.])" + re.escape(call.text.encode()))
    return any(pattern.search(book.package.read(book.parts[sheet])) for sheet in book.sheets)
