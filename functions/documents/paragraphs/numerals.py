"""Writes the number of a list's item in one of Word's formats, such as "lowerRoman"."""

from collections.abc import Callable

_LARGEST_SPELLED = 32_767
"""Word counts no further."""

_ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_IDEOGRAPHS = "〇一二三四五六七八九"
_FULL_WIDTH = "".join(chr(ord("\N{FULLWIDTH DIGIT ZERO}") + digit) for digit in range(10))

# After its last letter, each of these starts again with the letter doubled.
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "chicago": "*†‡§",
}
# After its last sign, each of these goes on in digits.
_SIGNS = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモ",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテ",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew1": "אבגדהוזחטי",
}


def numeral(number: int, format: str) -> str:
    """Return a number in a format. One that is not known, or cannot show it, gives digits."""
    if format in ("none", "bullet"):
        return ""
    if format == "decimalZero":
        return f"{number:02}"
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if alphabet := _ALPHABETS.get(format):
        rounds, position = divmod(number - 1, len(alphabet))
        return alphabet[position] * (rounds + 1)
    if number <= len(signs := _SIGNS.get(format, "")):
        return signs[number - 1]
    return _WRITERS.get(format, str)(number)


def _roman(number: int) -> str:
    letters = ""
    for sign, value in _ROMAN.items():
        times, number = divmod(number, value)
        letters += sign * times
    return letters


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _in_words(number: int) -> str:
    if number < 20:
        return _UNITS.split()[number]
    if number < 100:
        tens = _TENS.split()[number // 10 - 2]
        return f"{tens}-{_in_words(number % 10)}" if number % 10 else tens
    size, word = (100, "hundred") if number < 1000 else (1000, "thousand")
    start = f"{_in_words(number // size)} {word}"
    return f"{start} {_in_words(number % size)}" if number % size else start


def _ordinal_in_words(number: int) -> str:
    words = _in_words(number)
    for cardinal, ordinal in _IRREGULAR_ORDINALS.items():
        if words.endswith(cardinal):
            return words.removesuffix(cardinal) + ordinal
    return f"{words[:-1]}ieth" if words.endswith("y") else f"{words}th"


def _counted_in_ideographs(number: int) -> str:
    if number >= 100:
        return _in_digits(_IDEOGRAPHS)(number)
    tens, units = divmod(number, 10)
    start = {0: "", 1: "十"}.get(tens, f"{_IDEOGRAPHS[tens]}十")
    return start + _IDEOGRAPHS[units] if units else start


def _in_digits(digits: str) -> Callable[[int], str]:
    return lambda number: "".join(digits[int(each)] for each in str(number))


_WRITERS: dict[str, Callable[[int], str]] = {
    "upperRoman": _roman,
    "lowerRoman": lambda number: _roman(number).lower(),
    "ordinal": _ordinal,
    "cardinalText": lambda number: _in_words(number).capitalize(),
    "ordinalText": lambda number: _ordinal_in_words(number).capitalize(),
    "hex": lambda number: f"{number:X}",
    "numberInDash": lambda number: f"- {number} -",
    "decimalFullWidth": _in_digits(_FULL_WIDTH),
    "decimalFullWidth2": _in_digits(_FULL_WIDTH),
    "thaiNumbers": _in_digits("๐๑๒๓๔๕๖๗๘๙"),
    "hindiNumbers": _in_digits("०१२३४५६७८९"),
    "ideographDigital": _in_digits(_IDEOGRAPHS),
    "japaneseCounting": _counted_in_ideographs,
    "chineseCounting": _counted_in_ideographs,
    "chineseCountingThousand": _counted_in_ideographs,
    "taiwaneseCounting": _counted_in_ideographs,
    "taiwaneseCountingThousand": _counted_in_ideographs,
}
