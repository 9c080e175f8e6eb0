"""INTERNIST-1's scoring: add up points, settle on the leader, drop what it explains, repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, entry_rows, log, log_not, sum_by
from ..evidence import Evidence
from ..result import TIE_DIGITS
from .codes import Codes
from .estimate import Estimate
from .iterative import MUST_EXPLAIN
from .scoring import Scoring, Weights

TERMS = ("evoking", "absent", "unexplained", "linked", "prior")
TRACED = 10  # diseases of each stage in the trace


@dataclass(frozen=True)
class Stage:
    """One scoring of every disease. Several ``leaders`` are tied."""

    terms: dict[str, Floats]
    score: Floats  # -inf for a disease that explains none of the remaining findings
    leaders: Ints
    competitors: Bools
    lead: float
    concluded: bool
    explained: Ints


def internist(
    evidence: Evidence,
    seed: int = 0,
    evoking: Weights = Scoring.evoking,
    frequency: Weights = Scoring.frequency,
    imports: Weights = Scoring.imports,
    link_bonus: float = Scoring.link_bonus,
    lead: float = Scoring.lead,
    prior_once: bool = Scoring.prior_once,
    e: float = Scoring.e,
    points_per_log: float = Scoring.points_per_log,
) -> Estimate:
    """Each stage's leader ranks first, then the rest by their first score. See ``Scoring`` for options."""
    scoring = Scoring(evoking, frequency, imports, link_bonus, lead, prior_once, e, points_per_log)
    codes = Codes.of(evidence)
    done = list(stages(evidence, codes, scoring))
    score = done[0].score.copy() if done else np.full(len(evidence.prior), -np.inf)
    for height, stage in enumerate(reversed(done), 1):
        score[stage.leaders] = done[0].score.max() + height
    notes = codes.notes if done else ("INTERNIST-1 ranks nothing: no present finding evokes a disease.",)
    return Estimate("internist", None, score=score, trace=_trace(evidence, done), notes=notes)


def stages(evidence: Evidence, codes: Codes, scoring: Scoring) -> Iterator[Stage]:
    """Where the program would ask questions to widen a lead, the leader here stays tentative."""
    finding, disease, diseases = entry_rows(codes.evoking), codes.evoking.indices, len(evidence.prior)
    credit = np.array(scoring.evoking)[codes.evoking.data]
    debit = np.array(scoring.imports)[codes.imports - 1]
    absent = sum_by(codes.frequency.indices, np.array(scoring.frequency)[codes.frequency.data - 1], diseases)
    remaining, linked = np.ones(len(debit), bool), np.zeros(diseases)

    def total(values: Floats | Bools) -> Floats:
        """For each disease, the sum over its links to the remaining findings."""
        return sum_by(disease, values * remaining[finding], diseases)

    while True:
        count = total(remaining[finding])
        if not (evoked := (count > 0) & (evidence.prior > 0)).any():
            return
        terms = {
            "evoking": total(credit),  # eq. 1
            "absent": absent,
            "unexplained": debit[remaining].sum() - total(debit[finding]),
            "linked": linked,
            "prior": prior_points(evidence, count, scoring) if scoring.prior_once else np.zeros(diseases),
        }
        score = np.where(evoked, np.round(np.sum(list(terms.values()), axis=0), TIE_DIGITS), -np.inf)
        leaders = np.flatnonzero(score == score.max())
        explained = remaining & (sum_by(finding, np.isin(disease, leaders), len(debit)) > 0)

        # Two diseases compete if one of them explains nothing that the other does not.
        shared = total(explained[finding])
        competitors = evoked & ((shared == count) | (shared == explained.sum()))
        competitors[leaders[0]] = False
        lead = score.max() - score[competitors].max(initial=-np.inf)
        concluded = lead >= scoring.lead
        yield Stage(terms, score, leaders, competitors, lead, concluded, evidence.present[explained])

        if concluded:
            linked = linked + scoring.link_bonus * codes.related[leaders].sum(axis=0)
        remaining &= ~explained
        if evidence.network.single_disease or not (codes.imports[remaining] >= MUST_EXPLAIN).any():
            return


def prior_points(evidence: Evidence, count: Floats, scoring: Scoring) -> Floats:
    """Section 6: by eq. 9, ``count`` evoking strengths hold the log prior odds count × e times. Keep one.

    Odds are relative to the median disease's, whose score thus stays. The prior kept is the patient's own.
    """
    possible = evidence.prior > 0
    overall, own = (
        np.where(possible, log(prior) - log_not(prior), 0)
        for prior in (evidence.network.prior, evidence.prior)
    )
    typical = np.median(overall[possible])
    return scoring.points_per_log * (own - typical - count * scoring.e * (overall - typical))


def _trace(evidence: Evidence, done: list[Stage]) -> pd.DataFrame:
    """The best diseases of each stage. Its leader's row has the lead and the findings explained."""
    network, rows = evidence.network, []
    ids, names = network.diseases, network.disease_names
    for number, stage in enumerate(done, 1):
        for disease in np.argsort(-stage.score, kind="stable")[: min(TRACED, np.isfinite(stage.score).sum())]:
            outcome: tuple[object, ...] = (
                "competitor" if stage.competitors[disease] else "other",
                np.nan,
                (),
            )
            if disease in stage.leaders:
                verdict = "concluded" if stage.concluded else "tentative"
                outcome = (verdict, stage.lead, tuple(network.findings[stage.explained]))
            points = [stage.terms[term][disease] for term in TERMS]
            rows.append((number, ids[disease], names[disease], *points, stage.score[disease], *outcome))
    columns = ["stage", "disease", "name", *TERMS, "score", "verdict", "lead", "explained"]
    return pd.DataFrame(rows, columns=columns)
