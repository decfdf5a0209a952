"""How many arguments Excel's common functions take. It repairs a file that gives another number.

Only functions that Excel 2007 had are listed, since a macro may have the name of a later one.
"""

from ontology.errors import counted

MOST_ARGUMENTS = 255

_FUNCTIONS_BY_COUNTS = {
    range(1): "FALSE NA NOW PI RAND TODAY TRUE",
    range(2): "COLUMN ROW",
    range(1, 2): (
        "ABS CHAR CLEAN CODE COLUMNS COUNTBLANK DATEVALUE DAY EVEN EXP HOUR INT ISBLANK ISERR "
        "ISERROR ISEVEN ISNA ISNUMBER ISODD ISTEXT LEN LN LOG10 LOWER MINUTE MONTH NOT ODD PROPER "
        "ROWS SECOND SIGN SQRT TIMEVALUE TRANSPOSE TRIM UPPER VALUE YEAR"
    ),
    range(1, 3): "INDIRECT IRR LEFT LOG RIGHT TRUNC WEEKDAY WEEKNUM",
    range(1, MOST_ARGUMENTS + 1): (
        "AND AVERAGE CONCATENATE COUNT COUNTA MAX MEDIAN MIN OR PRODUCT STDEV SUM SUMPRODUCT VAR"
    ),
    range(2, 3): (
        "CEILING CORREL COUNTIF EDATE EOMONTH EXACT FLOOR IFERROR LARGE MOD MROUND PERCENTILE "
        "POWER QUARTILE QUOTIENT RANDBETWEEN REPT ROUND ROUNDDOWN ROUNDUP SMALL TEXT"
    ),
    range(2, 4): (
        "AVERAGEIF FIND IF LOOKUP MATCH NETWORKDAYS RANK SEARCH SUMIF WORKDAY XIRR YEARFRAC"
    ),
    range(2, 5): "INDEX",
    range(2, MOST_ARGUMENTS + 1): "CHOOSE NPV SUBTOTAL",
    range(2, MOST_ARGUMENTS + 1, 2): "COUNTIFS",
    range(3, 4): "DATE DATEDIF MID TIME XNPV",
    range(3, 5): "HLOOKUP SUBSTITUTE VLOOKUP",
    range(3, 6): "FV NPER OFFSET PMT PV",
    range(3, MOST_ARGUMENTS + 1, 2): "AVERAGEIFS SUMIFS",
    range(4, 5): "REPLACE",
}
_COUNTS = {name: counts for counts, names in _FUNCTIONS_BY_COUNTS.items() for name in names.split()}


def arguments_wanted(function: str, given: int) -> str | None:
    """Say how many arguments a function takes, as in "2 or 3", unless it may take those given."""
    counts = _COUNTS.get(function.upper())
    if counts is None or given in counts:
        return None
    if len(counts) == 1:
        return counted(counts[0], "argument")
    *others, last = map(str, counts[:3])
    if len(counts) > 3:
        return f"{', '.join(others)}, {last} and so on"
    return f"{', '.join(others)} or {last}"
