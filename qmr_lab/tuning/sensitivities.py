"""How one disease's posterior in one case depends on each single number of the knowledge base."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from .. import progress
from ..arrays import Ints, log
from ..case import Case
from ..diagnosis import diagnose, solve
from ..errors import QmrError
from ..evidence import Evidence
from ..knowledge.base import KnowledgeBase
from ..network import Network
from ..result import Result
from .knobs import Knob, leak_knob, link_knobs, mapping_knobs, prior_knob
from .parameters import EDGE
from .scoring import TIE

LEADERS = 4  # diseases, beside the chosen one, whose priors and links are tried
COMPANIONS = 2
CERTAIN = 1 - 1e-12
FACTORS = (2, 10, 100, 1e4, 1e6)  # of the odds: the search for the smallest change goes out in these steps
HALVINGS = 9
MOST_CHANGES = 5


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Each figure comes from a new run of the method, so a changed link also moves the leak it implies."""

    kb: KnowledgeBase
    case: Case
    disease: str
    result: Result
    seed: int
    factor: float
    knobs: Sequence[Knob]
    _tried: dict[tuple[Knob, float], tuple[float, float]] = field(default_factory=dict, repr=False)

    @cached_property
    def tornado(self) -> pd.DataFrame:
        """By number, weightiest first: the posterior when its odds are divided and multiplied."""
        rows, step = [], np.log(self.factor)
        now = self._standing(self.result)[0]
        for number, knob in enumerate(self.knobs):
            with progress.part(number, len(self.knobs)):
                lower, higher = _turned(knob, -step), _turned(knob, step)
                posteriors = self._at(knob, lower)[0], self._at(knob, higher)[0]
            rows.append((knob.kind, knob.label, knob.value, lower, higher, now, *posteriors))
        columns = ["kind", "label", "value", "lower", "higher", "posterior", "if_lower", "if_higher"]
        table = pd.DataFrame(rows, columns=columns)
        table["swing"] = (table["if_higher"] - table["if_lower"]).abs()
        return table[table["swing"] > 1e-9 * now].sort_values("swing", ascending=False, kind="stable")

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The smallest single changes that put the disease first, by the ``factor`` on the number's odds.

        It is empty if the disease leads already, or if no one change is enough. Mappings stay monotone.
        """
        found: list[tuple[float, int, float]] = []
        leads, near = self._standing(self.result)[1] > TIE, 0.0
        for round_, far in enumerate([] if leads else np.log(FACTORS)):
            for number, knob in enumerate(self.knobs):
                with progress.part(round_ * len(self.knobs) + number, len(FACTORS) * len(self.knobs)):
                    limit = found[-1][0] if len(found) == MOST_CHANGES else far
                    if change := self._smallest(knob, near, limit):
                        found = sorted([*found, (change[0], number, change[1])])[:MOST_CHANGES]
            if found:
                break
            near = far
        rows = {
            number: (knob.kind, knob.label, knob.value, needed, np.exp(distance), self._at(knob, needed)[0])
            for distance, number, needed in found
            for knob in [self.knobs[number]]
        }
        columns = ["kind", "label", "value", "needed", "factor", "posterior"]
        return pd.DataFrame(list(rows.values()), list(rows), columns)

    def changed(self, row: int | None = None) -> KnowledgeBase:
        """The knowledge base with one of ``changes`` made: this one of its index, or the first."""
        if self.changes.empty:
            raise QmrError(
                "There is no change to make: the disease leads already, or no one change is enough."
            )
        row = self.changes.index[0] if row is None else row
        return self.knobs[row].edit(float(self.changes.at[row, "needed"]))

    def _smallest(self, knob: Knob, near: float, far: float) -> tuple[float, float] | None:
        """The least distance in log odds, between these two, that is enough, and the value there."""
        down, up = (self._at(knob, _turned(knob, sign * np.log(self.factor)))[1] for sign in (-1, 1))

        def value(distance: float) -> float:
            return float(np.clip(_turned(knob, distance if up > down else -distance), knob.least, knob.most))

        if up == down or self._at(knob, value(far))[1] <= TIE:
            return None
        for _ in range(HALVINGS):
            middle = (near + far) / 2
            near, far = (near, middle) if self._at(knob, value(middle))[1] > TIE else (middle, far)
        return far, value(far)

    def _at(self, knob: Knob, value: float) -> tuple[float, float]:
        if (knob, value) not in self._tried:
            self._tried[knob, value] = self._standing(self._run(knob.trial(value)))
        return self._tried[knob, value]

    def _run(self, network: Network) -> Result:
        return solve(Evidence.of(network, self.case), self.result.method, self.seed)

    def _standing(self, result: Result) -> tuple[float, float]:
        """The disease's posterior, and its lead in log score over the best of the others."""
        posterior, own = result.estimate.posterior, self.kb.network.diseases.get_loc(self.disease)
        assert posterior is not None
        score = log(posterior) if result.estimate.score is None else result.estimate.score
        lead = -np.inf if score[own] == -np.inf else score[own] - np.delete(score, own).max(initial=-np.inf)
        return float(posterior[own]), float(lead)


def sensitivity(
    kb: KnowledgeBase,
    case: Case,
    disease: str | None = None,
    method: str = "auto",
    seed: int = 0,
    *,
    factor: float = 2,
) -> Sensitivity:
    """For this disease; by default the case's first diagnosis, or else the leader.

    The numbers tried are the mappings, the leaks of the present findings, and the priors and links of this
    disease, the leaders and their likeliest companions.
    The tornado divides and multiplies the odds of each by ``factor``.
    """
    if not isinstance(factor, Real) or not 1 < factor <= FACTORS[-1]:
        raise QmrError(f"The factor must be a number above 1 and at most {FACTORS[-1]:,.0f}, not {factor!r}.")
    result = diagnose(kb, case, method, seed)
    if result.posterior is None:
        raise QmrError(f"The method {method} gives no posterior, so there is none to vary.")
    diagnosed = next(filter(None, map(kb.tables.diseases.find, case.diagnoses)), result.posterior.index[0])
    disease = kb.tables.diseases.resolve(disease or diagnosed)
    leaders = kb.network.diseases.get_indexer([disease, *result.posterior.index.drop(disease)[:LEADERS]])
    diseases = np.union1d(leaders, _companions(result, leaders[:2], seed))
    seen = result.evidence
    knobs = [
        *mapping_knobs(kb),
        *(prior_knob(kb, it) for it in diseases),
        *link_knobs(kb, diseases, np.concatenate([seen.present, seen.absent])),
        *(leak_knob(kb, it) for it in seen.present),
    ]
    return Sensitivity(kb, case, disease, result, seed, factor, [knob for knob in knobs if knob.value > 0])


def _companions(result: Result, pair: Ints, seed: int) -> Ints:
    """The diseases whose priors most tip the balance between two, by P(it | one) - P(it | the other).

    A second disease can help by explaining what the chosen one cannot, however low it ranks now.
    """
    evidence = result.evidence
    if result.method == "tb" or len(pair) < 2 or not evidence.folded_prior[pair].all():
        return pair
    nearly_certain = (np.where(np.arange(len(evidence.prior)) == it, CERTAIN, evidence.prior) for it in pair)
    one, other = (solve(replace(evidence, prior=it), result.method, seed).estimate for it in nearly_certain)
    assert one.posterior is not None and other.posterior is not None
    return np.argsort(-np.abs(one.posterior - other.posterior), kind="stable")[: 2 + COMPANIONS]


def _turned(knob: Knob, step: float) -> float:
    """The value with this much added to its log odds. A value of 1 can only fall, from just below."""
    if knob.value == 1:
        return float(expit(logit(1 - EDGE) + step)) if step < 0 else 1.0
    return float(min(expit(logit(knob.value) + step), CERTAIN))
