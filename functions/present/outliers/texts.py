"""Finds the odd ones among texts, by their shape and by what they keep of the old text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice
from statistics import median

from functions.present.outliers import faults
from functions.present.outliers.quantities import range_words
from functions.present.outliers.rarity import (
    HANDFUL,
    are_exceptions,
    are_mostly_distinct,
    commonest,
    most_rare,
    repeated_values,
    sample_of,
    very_few,
)
from functions.present.outliers.series import Pair, Series
from functions.present.outliers.tails import far_values
from functions.present.outliers.text_signs import Sign, sign_in
from functions.present.values import glimpse
from ontology.errors import counted

_LONGEST_COMPARED = 2000
_POSTCODE_DIGITS = 5
_LENGTH_FACTOR = 2
"""A text is odd for its length only if that is this many times longer or shorter than is usual."""
_EMAIL = re.compile(r"[^\s@]@\w")
_FEATURES: dict[str, Callable[[str], object]] = {
    "has no letters": lambda text: not any(map(str.isalpha, text)),
    "has letters": lambda text: any(map(str.isalpha, text)),
    "is no email address": lambda text: not _EMAIL.search(text),
    "is no web address": lambda text: "://" not in text,
    "is all in capitals": lambda text: text.isupper() and len(text) > 8,
    "is all in small letters": str.islower,
    "has capitals": lambda text: text != text.lower(),
    "has small letters": lambda text: text != text.upper(),
    "begins or ends with a space": lambda text: text != text.strip(),
    "has markup": re.compile(r"</?[a-z]{1,10}(?: [^<>]{0,200})?/?>|```").search,
    "ends in dots": lambda text: text.endswith(("...", "\u2026")),
}
_WEAK_FEATURES: dict[str, Callable[[str], object]] = {
    "has no digits": lambda text: not any(map(str.isdigit, text)),
    "has a line break": lambda text: "\n" in text,
    "stops in the middle of a sentence": lambda text: text[-1:].isalnum() and " " in text,
}
"""Real data often have these in a tenth of their texts, so they count only in very few."""


def check_signs(series: Series) -> None:
    """Flag the texts that look like a failure's, unless most do or the old text did too."""
    texts = [pair.after for pair in series.pairs]
    signs = {text: sign_in(text) for text in set(texts)}
    found: dict[Sign, list[tuple[Pair, str]]] = defaultdict(list)
    for pair in series.pairs:
        if match := signs[pair.after]:
            found[match[0]].append((pair, match[1]))
    # Among a few choices, "none" or "unknown" may well be one.
    is_free_text = are_mostly_distinct([text for text in texts if not signs[text]])
    for sign, matches in found.items():
        if len(matches) <= (
            len(texts) / 2 if sign.is_strong and is_free_text else most_rare(len(texts))
        ):
            for pair, words in matches:
                earlier = sign_in(pair.before) if isinstance(pair.before, str) else None
                if earlier != (sign, words):
                    shown = f" ({glimpse(words)})" if words.strip() else ""
                    series.flag(pair, sign.name, f"{sign.name}{shown}, unlike the others")


def check_texts(series: Series) -> None:
    """Flag the texts whose shape is unlike that of nearly all the others."""
    edited = series.where(lambda pair: pair.before and isinstance(pair.before, str))
    are_revised = len(edited.pairs) * 2 > len(series.pairs) and _check_survival(edited)
    for check in (_check_repeats, _check_cuts, _check_codes, _check_features):
        if usual := series.where().pairs:
            check(series.of_part(series.part, usual))
    if are_revised:
        _check_growth(edited.where())
    else:
        _check_lengths(series.where())


def _check_survival(series: Series) -> bool:
    """Flag what keeps far less or more of its old text. Return whether most texts keep much."""
    usual = median(map(_survival, sample_of(series.pairs)))
    shares = list(map(_survival, series.pairs)) if usual >= 0.6 or usual <= 0.2 else []
    odd = [x for x, share in zip(series.pairs, shares, strict=False) if abs(share - usual) > 0.55]
    far = far_values(shares)
    if len(odd) <= most_rare(len(shares)):
        for pair in odd:
            if (share := _survival(pair)) in far or usual >= 0.9:
                words = f"keeps {share:.0%} of the old text, where most keep {usual:.0%}"
                series.flag(pair, faults.OTHER_CHANGE, words, abs(share - usual))
    return usual >= 0.6


def _survival(pair: Pair) -> float:
    """Return the share of the old text that is in the new, ignoring case and punctuation."""
    old, new = _triples(pair.before), _triples(pair.after)
    return len(old & new) / len(old) if old else 1


def _triples(text: str) -> set[str]:
    plain = "".join(filter(str.isalnum, text[:_LONGEST_COMPARED].casefold()))
    return {plain[at : at + 3] for at in range(max(len(plain) - 2, bool(plain)))}


def _check_repeats(series: Series) -> None:
    repeated = repeated_values([pair.after for pair in series.pairs])
    earlier = Counter(x.before for x in series.pairs if x.before and isinstance(x.before, str))
    for pair in series.pairs:
        count = repeated.get(pair.after, 0)
        if count > (earlier[pair.before] if isinstance(pair.before, str) else 0):
            words = f"{count:,} have {glimpse(pair.after)}, where the others differ"
            series.flag(pair, faults.REPEATED_VALUE, words)


def _check_cuts(series: Series) -> None:
    """Flag the few texts that are only the start of the old one, or that all stop at one limit."""
    cut = [pair for pair in series.pairs if _is_start_of_old(pair)]
    if are_exceptions(len(cut), [len(series.pairs) - len(cut)]):
        for pair in cut:
            words = f"only the first {counted(len(pair.after), 'character')} of the old text"
            series.flag(pair, faults.CUT_TEXT, f"{words}, unlike the others")
    lengths = Counter(map(len, {pair.after for pair in series.pairs}))
    limit = max(lengths)
    nearby = sum(lengths[limit - step] for step in range(1, 6))
    is_a_limit = limit >= 20 and (limit % 10 == 0 or limit in (32, 64, 128, 255, 256, 512, 1024))
    if is_a_limit and max(HANDFUL, 2 * nearby) <= lengths[limit] <= most_rare(len(series.pairs)):
        for pair in series.pairs:
            if len(pair.after) == limit:
                words = f"one of {lengths[limit]:,} that stop at exactly {limit:,} characters"
                series.flag(pair, faults.CUT_TEXT, words)


def _is_start_of_old(pair: Pair) -> bool:
    old, new = pair.before, pair.after.rstrip(".\u2026")
    return isinstance(old, str) and old.startswith(new) and any(map(str.isalnum, old[len(new) :]))


def _check_codes(series: Series) -> None:
    """Among codes, such as phone numbers, flag those with another pattern or length."""
    sample = [pair.after[:100] for pair in sample_of(series.pairs)]
    digits = median(sum(map(str.isdigit, text)) for text in sample)
    is_short_code = all(len(text) <= 3 or text.isupper() for text in sample[::2]) and not digits
    if digits < 0.3 * median(map(len, sample)) and not is_short_code:
        return
    # Short serial numbers get longer as they count up, so their lengths say little.
    is_fixed = digits >= 7 or is_short_code or any(re.search(r"(?<![\d.,])0\d", x) for x in sample)
    total = most_of_other_length = len(series.pairs)
    if not is_fixed:
        are_postcodes = digits >= _POSTCODE_DIGITS and commonest(map(str.isdigit, sample))
        most_of_other_length = very_few(total) if are_postcodes else 0
    for trait_of, most in ((_pattern, total), (len, most_of_other_length)):
        usual = series.where()
        traits = [trait_of(pair.after) for pair in usual.pairs]
        common = commonest(traits)
        odd = [pair for pair, trait in zip(usual.pairs, traits, strict=True) if trait != common]
        if len(odd) <= most and are_exceptions(len(odd), [len(traits) - len(odd)]):
            model = glimpse(usual.pairs[traits.index(common)].after)
            for pair in odd:
                words = f"{glimpse(pair.after)}, where the others look like {model}"
                series.flag(pair, faults.OTHER_FORM, words)


def _pattern(text: str) -> str:
    """Return the text with "a" for each run of words, and "9" for each run of digits."""
    return re.sub(r"\d+(?:,\d{3})*", "9", re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", text[:100]))


def _check_features(series: Series) -> None:
    total = len(series.pairs)
    for features, most in ((_FEATURES, most_rare(total)), (_WEAK_FEATURES, very_few(total))):
        for words, has in features.items():
            odd = [*islice((pair for pair in series.pairs if has(pair.after)), most + 1)]
            if len(odd) <= most:
                for pair in _newly(series, odd, has):
                    series.flag(pair, faults.OTHER_FORM, f"{words}, unlike the others")


def _newly(series: Series, odd: list[Pair], has: Callable[[str], object]) -> list[Pair]:
    """Return the pairs with a rare feature, but for those whose old text had it as rarely."""
    if not odd:
        return []
    had = {x.before for x in series.pairs if isinstance(x.before, str) and has(x.before)}
    if len(had) > most_rare(len(series.pairs)):
        return odd
    return [pair for pair in odd if not (isinstance(pair.before, str) and pair.before in had)]


def _check_growth(series: Series) -> None:
    """Flag the texts that grow or shrink by far more than the others, in share and in length."""
    ratios = [(len(x.after) + 1) / (len(x.before) + 1) for x in series.pairs]
    growths = [len(x.after) - len(x.before) for x in series.pairs]
    far_ratios, far_growths = far_values(ratios, are_amounts=True), far_values(growths)
    usual = median(growths or [0])
    is_steady = median([abs(each - usual) for each in growths] or [0]) <= 1
    for pair, ratio, growth in zip(series.pairs, ratios, growths, strict=True):
        is_far = growth in far_growths and (is_steady or ratio in far_ratios)
        if is_far and abs(growth - usual) >= 10:
            words = f"{growth:+,} characters, where most are {round(usual):+,}"
            series.flag(pair, faults.OTHER_LENGTH, words, abs(growth - usual))


def _check_lengths(series: Series) -> None:
    lengths = [len(pair.after) for pair in series.pairs if pair.after]
    if not (far := far_values(lengths, are_amounts=True)):
        return
    middle = median(lengths)
    others = range_words((each for each in lengths if each not in far), "{:,}".format)
    for pair in series.pairs:
        if (length := len(pair.after)) in far:
            factor = max(length / middle, middle / length)
            if factor >= _LENGTH_FACTOR:
                words = f"{counted(length, 'character')}, where the others have {others}"
                series.flag(pair, faults.OTHER_LENGTH, words, factor)
