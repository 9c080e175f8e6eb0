"""Fit the mappings to labelled cases, and try the fit on diagnoses that it has not seen."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from .. import progress
from ..arrays import Floats, Ints, sum_by
from ..case import Case
from ..errors import QmrError
from ..formats.diagnosis_maps import MapSource
from ..knowledge.base import KnowledgeBase
from ..network import Network
from .ascent import Point, climb
from .cohort import Labelled, labelled
from .contrast import Contrast
from .diagnosis_choices import diagnosis_choices
from .evaluating import evaluate, outcomes_of
from .finding_choices import finding_choices
from .fitted import Fit, estimates
from .intervals import mean_interval
from .parameters import Parameters

TARGETS = {"findings": finding_choices, "diagnoses": diagnosis_choices}
FAR = 0.5  # when a fit moves the diseases' log scores by this much, their rivals are drawn again


def targets_for(kb: KnowledgeBase) -> list[str]:
    """What a fit can explain, the default first. Under a hierarchy, an unlisted term may be implied."""
    return ["diagnoses"] if kb.settings.reporting or len(kb.tables["hierarchy"]) else list(TARGETS)


def fit(
    kb: KnowledgeBase,
    cases: Iterable[Case],
    target: str | None = None,
    *,
    hold: Collection[str] = (),
    folds: int = 5,
    method: str | None = None,
    seed: int = 0,
    diagnosis_map: MapSource | None = None,
) -> Fit:
    """The monotone mappings, and any reporting model, that best explain these cases. ``kb`` stays as it is.

    The target "findings" estimates the true probabilities, allowing for how little a case lists. "diagnoses"
    finds those that best diagnose cases written like these. ``hold`` names parts to leave alone.
    ``method`` scores the held-out folds: by default TB if every case has one diagnosis, and otherwise auto.
    """
    everyone = labelled(kb, cases, diagnosis_map)
    sound = [it for it in everyone if not it.problem]
    if (target := target or targets_for(kb)[0]) not in targets_for(kb):
        raise QmrError(
            f"This knowledge base can be fitted to {' or '.join(targets_for(kb))}, not {target!r}."
        )
    parameters = Parameters.of(kb.settings, hold)
    fold_of = _folds(everyone, len(kb.network.prior), folds, seed)
    groups = np.unique([it.truth[0] for it in sound], return_inverse=True)[1]
    method = method or ("auto" if any(len(it.truth) > 1 for it in sound) else "tb")
    parts = 3 + fold_of.max() + 1
    with progress.part(0, parts):
        before = evaluate(kb, [it.case for it in everyone], method, seed, diagnosis_map=diagnosis_map)

    vector = parameters.start
    for attempt in range(2):
        with progress.part(1 + attempt, parts):
            choices = TARGETS[target](Network.of(kb.tables, parameters.at(vector)), sound, seed)
            start = Point(kb.tables, parameters, choices, vector)
            best, settled = climb(start, np.ones(len(choices.case)))
            vector = best.vector
        if target == "findings" or np.std(best.scores - start.scores) < FAR:
            break

    def by_case(point: Point) -> Floats:
        return sum_by(choices.case, choices.log_likelihood(point.scores), len(sound))

    gain = -by_case(replace(start, vector=parameters.start))
    outcomes, by_fold = dict(zip(everyone, before.outcomes, strict=True)), []
    for fold in range(fold_of.max() + 1):
        with progress.part(3 + fold, parts):
            trains = np.array([fold not in fold_of[list(it.truth)] for it in sound])
            tests = np.array([fold == fold_of[it.truth[0]] for it in sound])
            point, _ = climb(best, 1.0 * trains[choices.case])
            gain[tests] += by_case(point)[tests]
            by_fold.append(parameters.tidy(point.vector))
            tested = [it for it, is_test in zip(sound, tests, strict=True) if is_test]
            network = Network.of(kb.tables, by_fold[-1])
            outcomes |= zip(tested, outcomes_of(network, tested, before.method, seed, {}), strict=True)

    held_out = Contrast(before, replace(before, outcomes=list(outcomes.values())))
    settings = parameters.tidy(vector)
    table = estimates(best, groups, settings, by_fold)
    return Fit(replace(kb, settings=settings), target, table, held_out, mean_interval(gain, groups), settled)


def _folds(cases: Sequence[Labelled], diseases: int, folds: int, seed: int) -> Ints:
    """(disease,) the fold that tests it, or -1. Each diagnosis in turn joins the smallest fold."""
    if not isinstance(folds, int) or folds < 2:
        raise QmrError(f"The number of folds must be a whole number from 2 up, not {folds!r}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise QmrError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    counts = np.bincount([it.truth[0] for it in cases if not it.problem], minlength=diseases)
    if (diagnosed := int(np.count_nonzero(counts))) < 2:
        problem = next((f" Case {it.case.id}: {it.problem}" for it in cases if it.problem), "")
        raise QmrError(f"A fit needs usable cases of at least two diagnoses, to test it on one.{problem}")
    fold_of, sizes = np.full(diseases, -1), np.zeros(min(folds, diagnosed))
    for disease in np.random.default_rng(seed).permutation(np.flatnonzero(counts)):
        fold_of[disease] = sizes.argmin()
        sizes[fold_of[disease]] += counts[disease]
    return fold_of
