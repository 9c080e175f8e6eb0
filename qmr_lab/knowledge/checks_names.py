"""Find names that say the same thing twice, in time that grows with their number and not its square."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA

SHORTEST_TYPO = 5  # in shorter words one letter is the meaning: IgA and IgG, types II and III
FILLERS = {"of", "the", "in"}
# Word parts that differ by one letter and are not slips.
CONTRASTS = ("macro", "abduct", "phasia", "phasic", "afferent", "ectopi", "ilium", "iliac", "ureter", "aphas")
_WORD = re.compile(r"[^\W_]+|[<>+/≤≥↑↓]|-(?!\w)")


@lru_cache(maxsize=4)  # most edits leave the names alone
def near_duplicates(names: tuple[str, ...]) -> list[int]:
    """For each name, the position of the first one that differs only in spelling, punctuation or word order.

    >>> near_duplicates(("Chest pain", "Hepatitis A", "Pain, chest", "Hepatitis B", "Chest pains"))
    [0, 1, 0, 3, 0]
    """
    worded = [_words(name) for name in names]
    spelling = _one_spelling({word for words in worded for word in words})
    first: dict[str, int] = {}
    found = []
    for position, (name, words) in enumerate(zip(names, worded, strict=True)):
        spelt = [spelling.get(word, word) for word in words]
        # Order matters in "left to right shunt", "pH 7.2" and "ALT > AST".
        ordered = any(word in ("to", "than", "left") or not word.isalpha() for word in spelt)
        forms = [" ".join(spelt if ordered else sorted(spelt)) or name]
        forms += ["".join(words)] if words and not ordered else []  # "heart burn"
        found.append(min(first.setdefault(form, position) for form in forms))
    return found


def _words(name: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f]|['’]s\b", "", unicodedata.normalize("NFKD", name.casefold()))
    return [word for word in _WORD.findall(plain) if word not in FILLERS]


def _one_spelling(words: Iterable[str]) -> dict[str, str]:
    """Each word's stand-in among those one slip away. Two such words are equal once each loses a letter."""
    shortened: dict[str, list[str]] = defaultdict(list)
    spelling: dict[str, str] = {}
    for word in sorted(words, key=lambda word: (len(word), word)):
        if len(word) < SHORTEST_TYPO - 1 or not word.isalpha():
            continue
        forms = {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}
        near = sorted(other for form in forms for other in shortened[form] if _slip(other, word))
        spelling[word] = near[0] if near else word
        for form in () if near else forms:
            shortened[form].append(word)
    return spelling


def _slip(shorter: str, longer: str) -> bool:
    """A different first letter changes the meaning, as in typical and atypical."""
    if len(shorter) < SHORTEST_TYPO:
        return longer == f"{shorter}s"
    contrast = any((part in shorter) != (part in longer) for part in CONTRASTS)
    return shorter[0] == longer[0] and not contrast and OSA.distance(shorter, longer) == 1
