"""Weights of evidence for people: the few that count, in plain sentences."""

import numpy as np
import pandas as pd

NOTABLE = np.log10(1.5)  # a smaller weight is not worth a mention
VISIBLE = np.log10(1.05)  # and a smaller one still is not worth a bar


def strongest(weights: pd.DataFrame, most: int = 14) -> pd.DataFrame:
    """The rows of ``weights_of_evidence`` that count most, for or against, in their order."""
    size = weights["weight"].abs()
    return weights[(size.rank(method="first", ascending=False) <= most) & (size > VISIBLE)]


def in_words(weights: pd.DataFrame, disease: str, most: int = 3) -> str:
    """A table from ``weights_of_evidence`` as plain sentences. ``disease`` is the name to call it by."""

    def listed(rows: pd.DataFrame) -> str:
        return "; ".join(
            f"{row.name}{' being absent' * (row.state == 'absent')} ({effect(row.ratio)})"
            for row in rows.head(most).itertuples()
        )

    support, doubt = (
        listed(weights[weights["weight"] > NOTABLE]),
        listed(weights[weights["weight"] < -NOTABLE][::-1]),
    )
    return " ".join(
        [
            f"{disease} is supported most by: {support}." if support else f"Little speaks for {disease}.",
            f"Against it: {doubt}." if doubt else "Little speaks against it.",
        ]
    )


def effect(ratio: float) -> str:
    """A likelihood ratio as what it does to the odds.

    >>> effect(1234.5), effect(0.2), effect(0)
    ('odds ×1,200', 'odds ÷5', 'rules it out')
    """
    if ratio in (0, np.inf):
        return "proves it" if ratio else "rules it out"
    factor = float(f"{max(ratio, 1 / ratio):.2g}")
    return f"odds {'×' if ratio >= 1 else '÷'}{factor:,.{int(factor % 1 > 0)}f}"
