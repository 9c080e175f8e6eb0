"""Run a method on every labelled case."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any

import joblib

from .. import progress
from ..arguments import terms_of
from ..case import Case
from ..errors import QmrError
from ..formats.diagnosis_maps import MapSource
from ..knowledge.base import KnowledgeBase
from ..network import Network
from .ablations import ablated
from .batch import blocks_of
from .cohort import Labelled, labelled
from .evaluation import Evaluation
from .scoring import Verdict, by_method, by_tabular

BLOCKS_A_JOB = 8  # enough to even out the load; each block carries the network to its worker


def evaluate(
    kb: KnowledgeBase,
    cases: Iterable[Case],
    method: str = "auto",
    seed: int = 0,
    *,
    diagnosis_map: MapSource | None = None,
    ablations: Collection[str] = (),
    **options: Any,
) -> Evaluation:
    """How well a method finds the diagnoses of these cases. ``options`` go to the method.

    Inside ``joblib.parallel_config(n_jobs=4)``, or with its backend "dask", the cases are shared among
    workers, and the answers are the same.
    """
    method, everyone = str(method).casefold(), labelled(kb, cases, diagnosis_map)
    network, run, switches = ablated(kb.network, everyone, method, terms_of("ablations", ablations))
    outcomes = outcomes_of(network, run, method, seed, options | switches)
    tried = [outcome for it, outcome in zip(run, outcomes, strict=True) if not it.problem]
    if tried and all(isinstance(outcome, str) for outcome in tried):  # the method or an option is at fault
        raise QmrError(tried[0])
    return Evaluation(method, network, everyone, outcomes)


def is_tabular(network: Network, method: str) -> bool:
    """Whether the method comes down to TB, which scores a whole cohort in one step."""
    return method == "tb" or (method == "auto" and network.single_disease)


def outcomes_of(
    network: Network, cases: Sequence[Labelled], method: str, seed: int, options: dict[str, Any]
) -> list[Verdict | str]:
    """For each case, the verdict or why there is none."""
    sound = [it for it in cases if not it.problem]
    if is_tabular(network, method) and not options:
        work: Any = by_tabular
        blocks = blocks_of(network, sound)
    else:
        work = partial(by_method, method=method, seed=seed, options=options)
        blocks = blocks_of(network, sound, BLOCKS_A_JOB * joblib.effective_n_jobs(None))

    done = joblib.Parallel(return_as="generator")(joblib.delayed(work)(network, block) for block in blocks)
    verdicts: list[Verdict | str] = []
    for number in range(len(blocks)):
        with progress.part(number, len(blocks)):
            verdicts += next(done)
    next(done, None)  # lets joblib finish
    answers = iter(verdicts)
    return [it.problem or next(answers) for it in cases]
