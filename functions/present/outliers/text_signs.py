"""Recognises texts that code leaves behind when it fails, whatever the other texts are like."""

import re
from typing import NamedTuple

_LONGEST_READ = 5000


class Sign(NamedTuple):
    """A sign that a text is not what was meant."""

    name: str
    pattern: re.Pattern[str]
    is_strong: bool = True
    """Whether real data hardly ever have it. A weak sign counts only if few texts have it."""


_PLACEHOLDERS = (
    r"none|null|nil|nan|nat|n/a|n\.a\.|<na>|undefined|unknown|missing|tbd|tbc|todo|placeholder"
    r"|test|xxx+|[-\u2013\u2014?._*]+|\[\]|\{\}|\(?(?:blank|empty)\)?|not available"
)
_ERRORS = (
    r"^\W*(?i:error|exception|failed|fatal)\s*(?:[:(\]\d-]|$)|\b[A-Z]\w{1,40}(?:Error|Exception)\b[:(]"
    r"|Traceback \(most recent|#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!)"
    r"|\b[45]\d\d:? (?:Bad|Not Found|Forbidden|Unauthorized|Internal|Service Un|Too Many|Gateway)"
    r"|^(?:I'm sorry|I am sorry|Sorry), (?:but )?I\b|^I (?:cannot|can't|am unable to) |\bAs an AI\b"
)
_FAILURES = (
    r"(?i)\A.{0,50}\b(?:error|failed|not found|timed out|timeout|no results?|no match|invalid"
    r"|unavailable|denied|rate limit|could not|unable to)\b.{0,50}\Z"
)
_TEMPLATES = (
    r"\{\{[^{}]{1,60}\}\}|\{[A-Za-z_][\w.]{0,40}\}|%\(\w{1,40}\)[sd]|(?<![\w%])%s\b|<<\w{1,40}>>"
    r"|(?i:\[(?:insert|your|enter) [^\]]{1,40}\]|\[(?:\w{1,12}[ _])?(?:name|date|address)\]"
    r"|lorem ipsum)"
)
_CODE = (
    r"\b(?:None(?! of\b)|nan|NaN|NaT|null|undefined)\b|\[object Object\]| object at 0x"
    r"|\bdtype: |\Ab['\"].*['\"]\Z|\A[\[(]'.*',?[\])]\Z"
)
_GARBLED = (
    r"[\u00c2\u00c3\u00c5\u00d0\u00d1][\u0080-\u00bf\u0152-\u0192\u2013-\u2122]|\u00e2\u20ac|\ufffd"
    r"|\u00ef\u00bf\u00bd|[\x00-\x08\x0e-\x1f\u202a-\u202e]|\\(?:u[0-9a-f]{4}|x[0-9a-f]{2})"
    r"|&(?:amp|quot|lt|gt|nbsp|#\d{2,4});|\A[^/]{0,200}?[^\W\d]\?{1,2}[a-z]"
)
_SIGNS = (
    Sign("an empty text", re.compile(r"\A[\s\u200b\ufeff]*\Z")),
    Sign("a placeholder", re.compile(rf"(?i)\A\s*(?:{_PLACEHOLDERS})\s*\Z")),
    Sign("an error message", re.compile(_ERRORS)),
    Sign("an unfilled template", re.compile(_TEMPLATES)),
    Sign("a program's leftovers", re.compile(_CODE)),
    Sign("garbled characters", re.compile(_GARBLED)),
    Sign("words of a failure", re.compile(_FAILURES), is_strong=False),
)


def sign_in(text: str) -> tuple[Sign, str] | None:
    """Return the first sign that a text has, with the words that show it."""
    start = text[:_LONGEST_READ]
    for sign in _SIGNS:
        if match := sign.pattern.search(start):
            return sign, match[0]
    return None
