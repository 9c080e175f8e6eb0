"""Climb a likelihood by Fisher scoring, keeping the mappings monotone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from .. import progress
from ..arrays import Floats, Ints, sum_by
from ..knowledge.tables import Tables
from ..network import Network
from .choices import Choices
from .parameters import Parameters

PULL = 1 / 2**2  # a weak prior: each log odds is within about 2 of where it started
NUDGE = 1e-5  # for the slopes of the scores
CLOSE = 0.2  # a step that promises less log likelihood than this is the last
MOST_STEPS = 30
LONGEST_STEP = 2.0


@dataclass(frozen=True, eq=False)
class Point:
    """The likelihood at one vector of parameters. ``weight`` is by set, and is 0 for one that is held out."""

    tables: Tables
    parameters: Parameters
    choices: Choices
    vector: Floats

    @cached_property
    def scores(self) -> Floats:
        return self.choices.scores(Network.of(self.tables, self.parameters.at(self.vector)))

    @cached_property
    def slopes(self) -> Floats:
        """(item, parameter), by differences through ``Network.of``, where the model is written."""
        nudged = (self.moved(NUDGE * unit).scores for unit in np.eye(len(self.vector)))
        return np.column_stack([(scores - self.scores) / NUDGE for scores in nudged])

    def moved(self, step: Floats) -> "Point":
        return Point(self.tables, self.parameters, self.choices, self.vector + step)

    def height(self, weight: Floats) -> float:
        distance = np.square(self.vector - self.parameters.start).sum()
        return float(weight @ self.choices.log_likelihood(self.scores) - PULL * distance / 2)

    def variances(self, groups: Ints) -> tuple[Floats, Floats]:
        """Of each log odds: by the model, and by the sandwich that treats each group of cases as one unit."""
        gradients, information = self.choices.derivatives(
            self.scores, self.slopes, np.ones(len(self.choices.case))
        )
        pull = PULL * np.eye(len(self.vector))
        inverse = np.linalg.inv(information + pull)
        sums = np.array([sum_by(groups[self.choices.case], column, 0) for column in gradients.T])
        return np.diag(inverse), np.diag(inverse @ (sums.shape[1] * np.cov(sums) + pull) @ inverse)


def climb(point: Point, weight: Floats) -> tuple[Point, bool]:
    """The highest monotone point, and whether the search settled there."""
    rises, least = point.parameters.order
    unit = np.eye(len(point.vector))
    if (rises @ point.vector < least - 1e-9).any():
        point = point.moved(_step(np.zeros(len(unit)), unit, rises, rises @ point.vector - least))
    for steps in range(MOST_STEPS):
        progress.report(1 - 0.7**steps)
        gradients, information = point.choices.derivatives(point.scores, point.slopes, weight)
        gradient = gradients.sum(axis=0) - PULL * (point.vector - point.parameters.start)
        step = _step(gradient, information + PULL * unit, rises, rises @ point.vector - least)
        step *= LONGEST_STEP / max(LONGEST_STEP, np.abs(step).max())
        height = point.height(weight)
        while gradient @ step / 2 > CLOSE and (higher := point.moved(step)).height(weight) < height:
            step /= 2
        if gradient @ step / 2 <= CLOSE:
            return max(point, point.moved(step), key=lambda it: it.height(weight)), True
        point = higher
    return point, False


def _step(gradient: Floats, information: Floats, rises: Floats, slack: Floats) -> Floats:
    """The top of the quadratic model among steps with ``rises @ step >= -slack``, through its dual."""
    if len(rises):
        root = np.linalg.cholesky(information)
        pushes = np.linalg.solve(root, rises.T)
        target = np.linalg.solve(root, gradient) + np.linalg.lstsq(pushes.T, slack)[0]
        gradient = gradient + rises.T @ nnls(pushes, -target)[0]
    return np.linalg.solve(information, gradient).astype(float)
