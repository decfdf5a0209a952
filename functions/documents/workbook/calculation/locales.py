"""Which regional settings a workbook may have been calculated with. No file records them."""

import re

from functions.documents.opc.relationships import ROOT
from functions.documents.workbook.book import Book
from functions.documents.workbook.formulas.blocks import Block
from functions.documents.workbook.formulas.inputs import Reading

ENGLISH = "en_US"
UNLIKE_ENGLISH = "de_DE"
"""A locale with other names of months, format codes, dates and decimal signs than `ENGLISH`."""
DAY_FIRST = "es_MX"
"""A locale that reads the day before the month, and numbers as `ENGLISH` does."""

# Excel lists the sheets among a file's properties, under a heading in its own language.
_BY_HEADING = {
    "Worksheets": [],
    "Arbeitsblätter": ["de_DE"],
    "Feuilles de calcul": ["fr_FR"],
    "Fogli di lavoro": ["it_IT"],
    "Hojas de cálculo": ["es_ES", "es_MX"],
    "Planilhas": ["pt_BR"],
    "Werkbladen": ["nl_NL"],
    "Листы": ["ru_RU"],
    "เวิร์กชีต": ["th_TH"],
    "ワークシート": ["ja_JP"],
    "工作表": ["zh_CN"],
    "워크시트": ["ko_KR"],
}
_READING_TEXT = {"VALUE", "DATEVALUE", "TIMEVALUE", "NUMBERVALUE"}
_WRITING_NUMBERS = {
    "TEXT",
    "FIXED",
    "CONCAT",
    "CONCATENATE",
    "TEXTJOIN",
    "ARRAYTOTEXT",
    "VALUETOTEXT",
}
_OF_CHARACTER_SETS = {
    *("CHAR", "CODE", "DOLLAR", "LENB", "LEFTB", "MIDB", "RIGHTB", "FINDB", "SEARCHB", "REPLACEB"),
}
_WRITING_AS_ENGLISH = {"ja_JP", "ko_KR", "zh_CN"}
"""The locales that write numbers and dates as English does, but for format codes of their own."""
_EAST_ASIAN_CODE = re.compile(r"aaa|ggg|DBNum|G/", re.IGNORECASE)


def likely_locales(book: Book) -> list[str] | None:
    """Return English and the locales of the Excel that saved a file, or None if we lack those."""
    package = book.package
    parts = package.related(ROOT, "extended-properties", "extendedProperties")
    headings = (package.xml(part).findtext("{*}HeadingPairs//{*}lpstr") for part in parts)
    others = _BY_HEADING.get(next(filter(None, headings), "Worksheets"))
    return None if others is None else [ENGLISH, *others]


def may_differ_in(locale: str, block: Block, reading: Reading) -> bool:
    """Return whether a formula may have another result in a locale than in English."""
    functions = reading.functions
    if functions & _READING_TEXT or functions & _OF_CHARACTER_SETS:
        return True
    if locale in _WRITING_AS_ENGLISH:
        return "TEXT" in functions and bool(_EAST_ASIAN_CODE.search(block.formula))
    return "&" in block.formula or bool(functions & _WRITING_NUMBERS)
