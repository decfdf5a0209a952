"""Excel's worksheet functions: the prefix that a file gives each, and the arguments that it takes.

A signature has a letter of `Parameter` for each argument. Those in brackets are optional, and
repeat if "..." follows. A final "*" marks a function that returns an array.
"""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ontology.errors import counted

MOST_ARGUMENTS = 255


class Parameter(Enum):
    """What a function does with a range, in a formula that is not an array formula."""

    VALUE = "v"
    """It takes one value, or each in turn if an outer function asks for an array."""
    CONDITION = "c"
    """It takes one cell of a range even then, but each value of an array."""
    SCALAR = "s"
    """It always takes one value."""
    RANGE = "r"
    """It takes the whole range, as SUM does."""
    ARRAY = "a"
    """It takes the whole range, and has an expression calculated for each cell: SUMPRODUCT."""
    BRANCH = "b"
    """It may return the range, as IF does."""


_UNTIL_2007 = {
    "": "FALSE NA NOW PI RAND TODAY TRUE",
    "[r]": "COLUMN ROW",
    "v": """ABS ACOS ACOSH ASC ASIN ASINH ATAN ATANH BAHTTEXT BIN2DEC CHAR CLEAN CODE COS COSH
        CUBESETCOUNT DATESTRING DATEVALUE DAY DBCS DEGREES ERFC ERROR.TYPE EVEN EXP FACT FACTDOUBLE
        FISHER FISHERINV GAMMALN HEX2DEC HOUR IMABS IMAGINARY IMARGUMENT IMCONJUGATE IMCOS IMEXP
        IMLN IMLOG10 IMLOG2 IMREAL IMSIN IMSQRT INFO INT ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA
        ISNONTEXT ISNUMBER ISODD ISTEXT ISTHAIDIGIT JIS LEN LENB LN LOG10 LOWER MINUTE MONTH N
        NORMSDIST NORMSINV NOT OCT2DEC ODD PROPER RADIANS ROUNDBAHTDOWN ROUNDBAHTUP SECOND SIGN SIN
        SINH SQRT SQRTPI T TAN TANH THAIDAYOFWEEK THAIDIGIT THAIMONTHOFYEAR THAINUMSOUND
        THAINUMSTRING THAISTRINGLENGTH THAIYEAR TIMEVALUE TRIM UPPER VALUE YEAR""",
    "v[v]": """BIN2HEX BIN2OCT DEC2BIN DEC2HEX DEC2OCT DELTA DOLLAR ERF GESTEP HEX2BIN HEX2OCT
        INDIRECT ISO.CEILING LEFT LEFTB LOG OCT2BIN OCT2HEX RIGHT RIGHTB ROMAN TRUNC USDOLLAR
        WEEKDAY WEEKNUM""",
    "v[vv]": "FIXED",
    "v[v]...": "CONCATENATE",
    "vv": """ATAN2 BESSELI BESSELJ BESSELK BESSELY CEILING CHIDIST CHIINV COMBIN DOLLARDE DOLLARFR
        ECMA.CEILING EDATE EFFECT EOMONTH EXACT FLOOR IMDIV IMPOWER IMSUB MOD MROUND NOMINAL
        NUMBERSTRING PERMUT POWER QUOTIENT RANDBETWEEN REPT ROUND ROUNDDOWN ROUNDUP TEXT TINV""",
    "vv[v]": "COMPLEX DAYS360 FIND FINDB SEARCH SEARCHB YEARFRAC",
    "vv[vvv]": "ADDRESS",
    "vvv": """CONFIDENCE CONVERT CRITBINOM CUBEMEMBERPROPERTY DATE DATEDIF EXPONDIST FDIST FINV
        GAMMAINV LOGINV LOGNORMDIST MID MIDB NEGBINOMDIST NORMINV POISSON SLN STANDARDIZE TBILLEQ
        TBILLPRICE TBILLYIELD TDIST TIME""",
    "vvv[v]": """COUPDAYBS COUPDAYS COUPDAYSNC COUPNCD COUPNUM COUPPCD CUBEKPIMEMBER
        CUBERANKEDMEMBER SUBSTITUTE""",
    "vvv[vv]": "BETADIST BETAINV EUROCONVERT FV NPER PMT PV",
    "vvv[vvv]": "RATE",
    "vvv[v]...": "RTD",
    "vvvv": "BINOMDIST GAMMADIST HYPGEOMDIST ISPMT NORMDIST REPLACE REPLACEB SYD WEIBULL",
    "vvvv[v]": "ACCRINTM DB DDB DISC INTRATE PRICEDISC RECEIVED YIELDDISC",
    "vvvv[vv]": "IPMT PPMT",
    "vvvvv[v]": "DURATION MDURATION PRICEMAT YIELDMAT",
    "vvvvv[vv]": "VDB",
    "vvvvvv": "CUMIPMT CUMPRINC",
    "vvvvvv[v]": "AMORDEGRC AMORLINC PRICE YIELD",
    "vvvvvv[vv]": "ACCRINT",
    "vvvvvvv[v]": "ODDLPRICE ODDLYIELD",
    "vvvvvvvv[v]": "ODDFPRICE ODDFYIELD",
    "r": "AREAS COLUMNS COUNTBLANK ISREF PHONETIC ROWS TYPE",
    "r[r]...": """AND AVEDEV AVERAGE AVERAGEA COUNT COUNTA DEVSQ GCD GEOMEAN HARMEAN IMPRODUCT IMSUM
        KURT LCM MAX MAXA MEDIAN MIN MINA MULTINOMIAL OR PRODUCT SKEW STDEV STDEVA STDEVP STDEVPA
        SUM SUMSQ VAR VARA VARP VARPA""",
    "rv": "COUNTIF LARGE PERCENTILE QUARTILE SMALL TRIMMEAN",
    "rv[v]": "PERCENTRANK ZTEST",
    "rv[r]": "AVERAGEIF SUMIF",
    "rv[rv]...": "COUNTIFS",
    "rrv[rv]...": "AVERAGEIFS SUMIFS",
    "rvv[vv]": "OFFSET",
    "rr[v]": "XIRR",
    "rrr": "DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP",
    "v[r]...": "CUBEVALUE",
    "vr": "FVSCHEDULE",
    "vr[v]": "CUBEMEMBER MATCH RANK",
    "vr[vvv]": "CUBESET",
    "vr[r]...": "NPV SUBTOTAL",
    "vrr": "XNPV",
    "vv[r]": "NETWORKDAYS WORKDAY",
    "vv[vr]": "NETWORKDAYS.INTL WORKDAY.INTL",
    "vvvr": "SERIESSUM",
    "rr[v]...": "GETPIVOTDATA",
    "a": "MDETERM",
    "a[v]": "IRR",
    "a[a]...": "MODE SUMPRODUCT",
    "avv": "MIRR",
    "as[ss]": "INDEX",
    "aa": "CHITEST CORREL COVAR FTEST INTERCEPT PEARSON RSQ SLOPE STEYX SUMX2MY2 SUMX2PY2 SUMXMY2",
    "aav[v]": "PROB",
    "aavv": "TTEST",
    "va[a]": "LOOKUP",
    "vaa": "FORECAST",
    "s[r]": "CELL",
    "s[c]": "HYPERLINK",
    "src[s]": "HLOOKUP VLOOKUP",
    "cb": "IFERROR",
    "cb[b]": "IF",
    "cb[b]...": "CHOOSE",
    "c*": "TRANSPOSE",
    "a*": "MINVERSE",
    "aa*": "FREQUENCY MMULT",
    "a[ass]*": "LINEST LOGEST",
    "a[aas]*": "GROWTH TREND",
}
_LATER = {
    "[r]": "SHEET SHEETS",
    "v": """ACOT ACOTH ARABIC COT COTH CSC CSCH DETECTLANGUAGE ENCODEURL ERF.PRECISE ERFC.PRECISE
        FORMULATEXT GAMMA GAMMALN.PRECISE GAUSS IMCOSH IMCOT IMCSC IMCSCH IMSEC IMSECH IMSINH IMTAN
        ISFORMULA ISOWEEKNUM NORM.S.INV PHI SEC SECH UNICHAR UNICODE WEBSERVICE""",
    "v[v]": "CEILING.PRECISE FLOOR.PRECISE VALUETOTEXT",
    "v[vv]": "CEILING.MATH FLOOR.MATH NUMBERVALUE TRANSLATE",
    "v[vvvv]": "IMAGE",
    "vv": """BITAND BITLSHIFT BITOR BITRSHIFT BITXOR CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT COMBINA
        DAYS DECIMAL FIELDVALUE NORM.S.DIST PERMUTATIONA T.DIST.2T T.DIST.RT T.INV T.INV.2T""",
    "vv[v]": "BASE REGEXTEST",
    "vvv": """BINOM.INV CHISQ.DIST CONFIDENCE.NORM CONFIDENCE.T EXPON.DIST F.DIST.RT F.INV F.INV.RT
        GAMMA.INV LOGNORM.INV NORM.INV PDURATION POISSON.DIST RRI T.DIST""",
    "vvv[v]": "BINOM.DIST.RANGE",
    "vvv[vv]": "BETA.INV REGEXREPLACE",
    "vvv[v]...": "SWITCH",
    "vvvv": "BINOM.DIST F.DIST GAMMA.DIST LOGNORM.DIST NEGBINOM.DIST NORM.DIST WEIBULL.DIST",
    "vvvv[vv]": "BETA.DIST",
    "vvvvv": "HYPGEOM.DIST",
    "r": "ANCHORARRAY ISOMITTED SINGLE _TRO_ALL _TRO_LEADING _TRO_TRAILING",
    "r[v]": "ARRAYTOTEXT",
    "r[r]...": "CONCAT SKEW.P STDEV.P STDEV.S VAR.P VAR.S XOR",
    "rv": "PERCENTILE.EXC PERCENTILE.INC QUARTILE.EXC QUARTILE.INC",
    "rv[v]": "PERCENTRANK.EXC PERCENTRANK.INC Z.TEST",
    "rr": "PERCENTOF",
    "rr[vv]": "FORECAST.ETS.SEASONALITY",
    "rrv[vvv]": "FORECAST.ETS.STAT",
    "rrv[rv]...": "MAXIFS MINIFS",
    "rvr[r]...": "TEXTJOIN",
    "rrr[rr]...": "LET",
    "vr[v]": "RANK.AVG RANK.EQ",
    "vr[vv]": "XMATCH",
    "vr[vvvv]": "TEXTAFTER TEXTBEFORE",
    "vrr[bvv]": "XLOOKUP",
    "vrr[vvv]": "FORECAST.ETS",
    "vrr[vvvv]": "FORECAST.ETS.CONFINT",
    "vva[v]...": "AGGREGATE",
    "a[a]...": "MODE.SNGL",
    "aa": "CHISQ.TEST COVARIANCE.P COVARIANCE.S F.TEST",
    "aavv": "T.TEST",
    "vaa": "FORECAST.LINEAR",
    "cb": "IFNA",
    "cb[cb]...": "IFS",
    "[aaaaa]*": "RANDARRAY",
    "a*": "MUNIT",
    "a[aa]*": "TOCOL TOROW TRIMRANGE UNIQUE",
    "a[aaa]*": "IMPORTCSV SEQUENCE",
    "a[aaaaa]*": "IMPORTTEXT",
    "a[a]...*": "COPILOT HSTACK LAMBDA MODE.MULT VSTACK",
    "aa*": "BYCOL BYROW FILTERXML",
    "aa[a]*": "DROP REDUCE SCAN TAKE WRAPCOLS WRAPROWS",
    "aa[aa]*": "EXPAND REGEXEXTRACT",
    "aa[aaaa]*": "TEXTSPLIT",
    "aa[a]...*": "CHOOSECOLS CHOOSEROWS MAP SORTBY STOCKHISTORY",
    "aaa*": "MAKEARRAY",
    "aaa[aaaaa]*": "GROUPBY",
    "aaaa[aaaaaaa]*": "PIVOTBY",
}
_WORKSHEET_ONLY = {"aa[a]*": "FILTER", "a[aaa]*": "SORT", "a[a]...*": "PY"}
_SIGNATURE = re.compile(r"(\w*)(?:\[(\w+)\])?(\.\.\.)?(\*)?")


class Signature(NamedTuple):
    prefix: str
    """What a file puts before the name of a function that Excel 2007 did not have."""
    required: str
    optional: str
    repeats: bool
    returns_array: bool

    def parameter(self, index: int) -> Parameter:
        """Return what the function does with the argument at this index."""
        if index < len(self.required):
            return Parameter(self.required[index])
        optional = self.optional or Parameter.RANGE.value
        return Parameter(optional[(index - len(self.required)) % len(optional)])

    def arguments_wanted(self, given: int) -> str | None:
        """Say how many arguments it takes, as in "2 or 3", unless it may take those given."""
        least = len(self.required)
        counts = range(least, least + len(self.optional) + 1)
        if self.repeats:
            counts = range(least, MOST_ARGUMENTS + 1, len(self.optional))
        if given in counts:
            return None
        if self.repeats:
            return f"{', '.join(map(str, counts[:3]))} and so on"
        if len(counts) == 1:
            return counted(least, "argument")
        return f"{least} {'or' if len(counts) == 2 else 'to'} {counts[-1]}"


def _signatures(prefix: str, groups: dict[str, str]) -> Iterator[tuple[str, Signature]]:
    for text, names in groups.items():
        match = _SIGNATURE.fullmatch(text)
        assert match
        signature = Signature(prefix, match[1], match[2] or "", bool(match[3]), bool(match[4]))
        yield from ((name, signature) for name in names.split())


SIGNATURES = {
    **dict(_signatures("", _UNTIL_2007)),
    **dict(_signatures("_xlfn.", _LATER)),
    **dict(_signatures("_xlfn._xlws.", _WORKSHEET_ONLY)),
}
"""Each function by its name in capitals."""
