"""Bayes' rule three ways: by counting patients, in a table, and in odds."""

from collections.abc import Mapping
from typing import TypeAlias

import pandas as pd

from ..errors import QmrError

Column: TypeAlias = Mapping[str, float] | pd.Series
GROUPS = [
    "Positive, with the disease",
    "Positive, without it",
    "Negative, with the disease",
    "Negative, without it",
]


def odds(probability: float) -> float:
    return probability / (1 - probability)


def from_odds(odds: float) -> float:
    """The probability that has these odds."""
    return odds / (1 + odds)


def bayes_table(prior: Column, likelihood: Column) -> pd.DataFrame:
    """By hypothesis: multiply the prior by the likelihood, then divide each product by their sum."""
    table = pd.DataFrame({"prior": prior, "likelihood": likelihood}).rename_axis("hypothesis")
    product = table["prior"] * table["likelihood"]
    if not product.sum():
        raise QmrError("No hypothesis can produce these findings, so Bayes' rule would divide by zero.")
    return table.assign(product=product, posterior=product / product.sum())


def odds_table(prior: float, ratios: Mapping[str, float]) -> pd.DataFrame:
    """The odds after each finding's likelihood ratio in turn (Heckerman and Miller, eqs. 6 and 7)."""
    steps = pd.Series({"Before any finding": None, **ratios}, dtype=float).rename_axis("step")
    running = odds(prior) * steps.fillna(1).cumprod()
    return pd.DataFrame({"likelihood ratio": steps, "odds": running, "probability": running.map(from_odds)})


def summed_strengths(priors: Column, ratios: Column, findings: int, e: float) -> pd.DataFrame:
    """By disease, after so many findings of one likelihood ratio: the posterior, and what a score implies.

    The score adds log λ + e log O(D) for each finding (Heckerman and Miller, eq. 9), and is read as log odds.
    """
    table = pd.DataFrame({"prior": priors, "likelihood ratio": ratios}).rename_axis("disease")
    prior_odds, update = table["prior"].map(odds), table["likelihood ratio"] ** findings
    return table.assign(
        posterior=(update * prior_odds).map(from_odds),
        **{"the score implies": (update * prior_odds ** (e * findings)).map(from_odds)},
    )


def natural_frequencies(
    prevalence: float, sensitivity: float, specificity: float, people: int = 1000
) -> pd.DataFrame:
    """How these people divide by disease and test result, to the nearest whole person.

    ``share`` is each group's share of those with the same result, from the unrounded probabilities.
    """
    ill = round(people * prevalence)
    found, cleared = round(ill * sensitivity), round((people - ill) * specificity)
    counts = [found, people - ill - cleared, ill - found, cleared]
    shares = [
        prevalence * sensitivity,
        (1 - prevalence) * (1 - specificity),
        prevalence * (1 - sensitivity),
        (1 - prevalence) * specificity,
    ]
    table = pd.DataFrame({"people": counts, "share": shares}, pd.Index(GROUPS, name="test result"))
    same_result = table["share"].groupby([0, 0, 1, 1]).transform("sum")
    return table.assign(share=(table["share"] / same_result).fillna(0))


def with_total(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """The table with a last row that sums these columns."""
    total = table[list(columns)].sum().to_frame("Total").T
    return pd.concat([table, total]).rename_axis(table.index.name)
