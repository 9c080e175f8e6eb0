"""Treat, test or wait: expected utility for one disease (the thresholds of Pauker and Kassirer)."""

from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..case import Case
from ..errors import QmrError
from ..formats.tables import read_valid_table
from ..formats.text import File
from ..knowledge.base import KnowledgeBase
from ..knowledge.schema import Column, Schema
from ..knowledge.validation import valid_table
from ..practice import costs
from .belief import Assumed, belief_of, named, number_of
from .prediction import p_present
from .questions import unobserved

MOST_ACTIONS, MOST_UTILITY = 6, 1_000_000_000
OUTCOMES = ["if_present", "if_absent"]
SCHEMA = Schema(
    (
        Column("action", required=True),
        Column("if_present", required=True, low=-MOST_UTILITY, high=MOST_UTILITY, aliases=("present",)),
        Column("if_absent", required=True, low=-MOST_UTILITY, high=MOST_UTILITY, aliases=("absent",)),
    ),
    key=("action",),
)
Utilities: TypeAlias = pd.DataFrame | File | str | PathLike[str] | None


@dataclass(frozen=True, eq=False)
class Decision:
    """Utilities, values and costs are all in the units of the table of utilities."""

    probability: float  # of the disease
    best: str  # the action to take, if nothing more is learnt
    actions: pd.DataFrame  # by action: if_present, if_absent, expected
    thresholds: pd.DataFrame  # each probability at which the best action changes: below, above
    tests: pd.DataFrame  # by unobserved finding, best first: sensitivity, false_positive, value, cost, net

    def __repr__(self) -> str:
        return f"Probability {self.probability:.3g}; best action: {self.best}\n{self.thresholds.to_string()}"

    def curves(self, test: str | None = None) -> pd.DataFrame:
        """The expected utility of each action at each probability, and that of first doing a test, by id."""
        probability = np.unique([*np.linspace(0, 1, 201), *self.thresholds["probability"], self.probability])
        utility = self.actions[OUTCOMES].to_numpy()
        lines = list(zip(self.actions.index, utility @ [probability, 1 - probability], strict=True))
        if test is not None:
            if test not in self.tests.index:
                raise QmrError(f"{test!r} is not the id of an unobserved finding.")
            row = self.tests.loc[test]
            informed = _informed(utility, probability, row["sensitivity"], row["false_positive"])
            lines.append(("Test first", informed - row["cost"]))
        frames = [pd.DataFrame({"action": it, "probability": probability, "utility": y}) for it, y in lines]
        return pd.concat(frames, ignore_index=True).assign(now=self.probability)


def utilities_of(source: Utilities = None) -> pd.DataFrame:
    """A checked table of action, if_present and if_absent, from a DataFrame or file, or else an example."""
    if source is None:
        source = pd.DataFrame({"action": ["Wait", "Treat"], "if_present": [40, 80], "if_absent": [100, 90]})
    if isinstance(source, pd.DataFrame):
        table = valid_table(source.reset_index(drop=source.index.name != "action"), SCHEMA, "utilities")
    elif isinstance(source, File | str | PathLike):
        table = read_valid_table(source if isinstance(source, File) else File.read(source), SCHEMA)
    else:
        raise QmrError("Give the utilities as a DataFrame or a file, with action, if_present and if_absent.")
    if not 2 <= len(table) <= MOST_ACTIONS:
        raise QmrError(f"The utilities must list from 2 to {MOST_ACTIONS} actions, not {len(table):,}.")
    return table.set_index("action")[OUTCOMES].astype(float)


def decide(
    kb: KnowledgeBase,
    case: Case,
    disease: str,
    utilities: Utilities = None,
    price: float = 1,
    assume: Assumed = None,
    seed: int = 0,
) -> Decision:
    """The best action, and what each test is worth. ``price`` is the utility of one unit of a finding's cost.

    A test's ``value`` is how much better the action chosen after its answer is expected to be.
    """
    belief, number = belief_of(kb, case, assume, seed), number_of(kb.tables.diseases, disease)
    if not isinstance(price, Real) or not 0 <= float(price) <= MOST_UTILITY:
        raise QmrError(f"The price of a unit of cost must be from 0 to {MOST_UTILITY:,}, not {price!r}.")
    table, probability = utilities_of(utilities), float(belief.posterior[number])
    utility, findings = table.to_numpy(), unobserved(kb, case)
    expected = utility @ [probability, 1 - probability]

    def chance_if(state: int) -> Floats:
        try:
            return p_present(belief.with_priors({number: state}))[findings]
        except QmrError:  # the findings have settled it the other way, so no test can tell more
            return p_present(belief)[findings]

    sensitivity, false_positive = chance_if(1), chance_if(0)
    value = np.round(_informed(utility, probability, sensitivity, false_positive) - expected.max(), 9) + 0.0
    cost = price * costs(kb).to_numpy()[findings]
    tests = named(
        kb.tables.findings,
        findings,
        sensitivity=sensitivity,
        false_positive=false_positive,
        value=value,
        cost=cost,
        net=value - cost,
        worth_it=value > cost,
    )
    order = np.lexsort([-abs(sensitivity - false_positive), cost - value, value == 0])
    best = table.index[expected.argmax()]
    return Decision(probability, best, table.assign(expected=expected), _thresholds(table), tests.iloc[order])


def _informed(utility: Floats, p: Floats | float, sensitivity: Floats, false_positive: Floats) -> Floats:
    """The expected utility of taking the best action after each answer."""
    positive = np.array([p * sensitivity, (1 - p) * false_positive])
    negative = np.array([p * (1 - sensitivity), (1 - p) * (1 - false_positive)])
    return (utility @ positive).max(axis=0) + (utility @ negative).max(axis=0)


def _thresholds(table: pd.DataFrame) -> pd.DataFrame:
    """Each action's utility is a line in the probability. Walk along the highest, from 0 to 1."""
    start, slope = table["if_absent"], table["if_present"] - table["if_absent"]
    best, found = slope[start == start.max()].idxmax(), []
    while (steeper := slope > slope[best]).any():
        meets = (start[best] - start[steeper]) / (slope[steeper] - slope[best])
        if meets.min() >= 1:
            break
        found.append((meets.min(), best, best := slope[steeper][meets == meets.min()].idxmax()))
    return pd.DataFrame(found, columns=["probability", "below", "above"]).astype({"probability": float})
