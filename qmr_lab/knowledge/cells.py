"""What a word or a number means, as people type it."""

import math
import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz.distance import OSA

NOT_GIVEN = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "unknown"}
_INVISIBLE = "\u200b\ufeff"
_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d{1,4}))?(%?)", re.ASCII)
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?"),
    ",": re.compile(r"[1-9]\d{0,2}([. '’]\d{3})+(,\d+)?"),
}


def tidy(text: str) -> str:
    """Text without padding, and with one spelling of each accent, space and line end."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().strip(_INVISIBLE)
    return text.strip().replace("\r\n", "\n").replace("\r", "\n")


def key(name: str) -> str:
    """What all spellings of a header share.

    >>> key(" Evoking Strength"), key("evoking_strength")
    ('evokingstrength', 'evokingstrength')
    """
    return re.sub(r"[\W_]+", "", name.casefold())


def misspelling_of(word: str, known: Iterable[str]) -> str | None:
    """The known name that ``word`` misses by a slip of the keyboard, if any.

    >>> misspelling_of("absnt", ["age", "absent"]), misspelling_of("page", ["age", "absent"])
    ('absent', None)
    """
    typed = key(word)
    for name in known:
        if typed[:1] == name[:1] and OSA.distance(typed, key(name)) <= (2 if len(name) > 6 else 1):
            return name
    return None


def readings(text: str, thousands: bool = True) -> dict[str, float]:
    """The number that ``text`` is under each decimal mark that makes it one.

    >>> readings("0,8"), readings("80%"), readings("1,234")
    ({',': 0.8}, {'.': 0.8, ',': 0.8}, {'.': 1234.0, ',': 1.234})
    """
    text = text.casefold().replace("−", "-").replace("\u202f", " ").replace(" %", "%")
    found = {}
    for mark, other in (".,", ",."):
        plain = text
        if thousands and _GROUPED[mark].fullmatch(text):
            plain = re.sub(f"[{other} '’]", "", text)
        if other not in plain and (match := _NUMBER.fullmatch(plain.replace(",", "."))):
            found[mark] = float(f"{match[1]}e{int(match[2] or 0) - 2 * len(match[3])}")
    return found


def number(text: str) -> float:
    """A number too small for a thousands separator, or NaN if the text is none."""
    return next(iter(readings(text, thousands=False).values()), math.nan)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number: 3, not 3.0."""
    return repr(float(value)).removesuffix(".0")
