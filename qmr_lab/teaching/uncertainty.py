"""What one test is expected to tell about one disease."""

import numpy as np
import pandas as pd
from scipy.special import entr


def entropy(probability: float) -> float:
    """The uncertainty of a yes-or-no question, in bits.

    >>> entropy(0.5), entropy(1)
    (1.0, 0.0)
    """
    return float((entr(probability) + entr(1 - probability)) / np.log(2))


def outcome_table(prior: float, sensitivity: float, specificity: float) -> pd.DataFrame:
    """By result that can occur: its chance, the posterior, and the entropy left, also times that chance."""
    ill = prior * pd.Series({"Positive": sensitivity, "Negative": 1 - sensitivity})
    chance = ill + (1 - prior) * pd.Series({"Positive": 1 - specificity, "Negative": specificity})
    table = pd.DataFrame({"chance": chance, "posterior": ill / chance})[chance > 0].rename_axis("result")
    left = table["posterior"].map(entropy)
    return table.assign(**{"bits left": left, "chance × bits": table["chance"] * left})


def information(prior: float, sensitivity: float, specificity: float) -> float:
    """The bits of entropy that the test is expected to remove."""
    left = outcome_table(prior, sensitivity, specificity)["chance × bits"].sum()
    return max(0.0, entropy(prior) - float(left))
