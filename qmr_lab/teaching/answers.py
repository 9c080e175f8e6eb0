"""Read a typed answer, and judge it as a teacher would: rounding is no mistake."""

import math
import re

from ..errors import QmrError

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ANSWER = re.compile(rf"({_NUMBER})\s*(?:(%)|(?:/|in)\s*({_NUMBER}))?")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")


def read_number(text: str) -> float:
    """A decimal, a percentage or a fraction. A comma groups thousands where it can, or else marks decimals.

    >>> [read_number(text) for text in ("0.25", "25 %", "1/4", "1 in 4", "0,250", "2,500")]
    [0.25, 0.25, 0.25, 0.25, 0.25, 2500.0]
    """
    plain = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text.strip().casefold())
    if match := _ANSWER.fullmatch(plain.replace(",", ".").replace("−", "-")):
        divisor = 100 if match[2] else float(match[3] or 1)
        if divisor and math.isfinite(value := float(match[1]) / divisor):
            return value
    raise QmrError("Type one number, such as 0.25, 25% or 1/4.")


def read_probability(text: str) -> float:
    """The same, except that a bare number above 1 is a percentage.

    >>> read_probability("25"), read_probability("0.25")
    (0.25, 0.25)
    """
    value = read_number(text)
    if value > 1 and not re.search("%|/|in", text.casefold()):
        value /= 100
    if not 0 <= value <= 1:
        raise QmrError("A probability lies between 0 and 1, which is 0% to 100%.")
    return value


def same_probability(given: float, answer: float) -> bool:
    """Within a percentage point, and within a twentieth of the answer."""
    return abs(given - answer) <= min(0.01, 0.05 * answer)


def same_number(given: float, answer: float) -> bool:
    """A count must be exact. Any other number may be rounded to two digits, or be off by 2%."""
    if isinstance(answer, int):
        return given == answer
    return given == float(f"{answer:.2g}") or abs(given - answer) <= 0.02 * abs(answer)
