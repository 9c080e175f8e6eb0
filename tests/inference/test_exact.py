"""exact, quickscore and auto against high precision, enumeration and published answers."""

import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import patch

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import qmr_lab as qmr
from qmr_lab.diagnosis import evidence_of
from qmr_lab.inference.enumeration import enumeration
from qmr_lab.inference.exact import cost, exact, gradients
from tests.helpers import kb_of, largest_error, marginals, random_problem, reference


@st.composite
def awkward(draw):
    """Priors, links, leaks and each finding's state, rich in zeros, ones and tiny numbers."""
    diseases, findings = draw(st.integers(1, 5)), draw(st.integers(1, 6))

    def some(count, *values):
        return draw(st.lists(st.sampled_from(values), min_size=count, max_size=count))

    links = [some(diseases, 0.3, 0, 1, 0.985, 1e-9) for _ in range(findings)]
    return (
        some(diseases, 0.2, 0, 1e-8, 1 - 1e-9),
        links,
        some(findings, 0.1, 0, 1e-12),
        some(findings, "present", "absent", "present", None),
    )


@mpmath.workdps(120)
def precise(prior, links, leak, states):
    """The evidence and each disease's share of it, in 120 digits."""
    total, shares = mpmath.mpf(0), [mpmath.mpf(0)] * len(prior)
    for held in itertools.product([0, 1], repeat=len(prior)):
        weight = mpmath.fprod(
            mpmath.mpf(p) if on else 1 - mpmath.mpf(p) for p, on in zip(prior, held, strict=True)
        )
        for row, own, state in zip(links, leak, states, strict=True):
            off = mpmath.fprod(1 - mpmath.mpf(q) for q in [own, *itertools.compress(row, held)])
            weight *= {"present": 1 - off, "absent": off, None: 1}[state]
        total, shares = total + weight, [share + on * weight for share, on in zip(shares, held, strict=True)]
    return total, shares


@pytest.mark.parametrize(("method", "slower"), [("exact", 1e9), ("exact", 0), ("enumeration", 0)])
@settings(max_examples=120)
@given(awkward())
def test_awkward_numbers_match_high_precision(method, slower, problem):
    """``slower`` sends exact by the sweep, or by sets of diseases."""
    prior, links, leak, states = problem
    assume(
        all(any(row) or own for row, own in zip(links, leak, strict=True))
    )  # others are left out, with a note
    kb = kb_of(prior, links, leak)
    case = qmr.Case(
        *([f"f{f}" for f, state in enumerate(states) if state == side] for side in ("present", "absent"))
    )
    total, shares = precise(*problem)
    if total == 0:
        with pytest.raises(qmr.QmrError, match="probability zero"):
            qmr.diagnose(kb, case, method)
        return
    with patch("qmr_lab.inference.exact.few.SLOWER", slower):
        result = qmr.diagnose(kb, case, method)
    assert result.estimate.posterior == pytest.approx(
        [float(share / total) for share in shares], rel=1e-9, abs=1e-300
    )
    assert result.log_evidence == pytest.approx(float(mpmath.log(total)), abs=1e-10)


@pytest.mark.parametrize("method", ["exact", "quickscore", "mcmc", "auto"])
@pytest.mark.parametrize("absent", [[], ["f0", "f1"]])
def test_with_no_present_finding(method, absent):
    kb, case = random_problem(0)[0], qmr.Case(absent=absent)
    assert largest_error(qmr.diagnose(kb, case, method), marginals(kb, case)) < 1e-12


@pytest.mark.parametrize("seed", range(4))
def test_wide_tables_match_enumeration(seed):
    kb, case = random_problem(seed, diseases=14, findings=36 + 2 * seed)
    result, truth = (qmr.diagnose(kb, case, method) for method in ("exact", "enumeration"))
    by_sweep = gradients(result.evidence)
    prior = result.evidence.folded_prior
    assert cost(result.evidence).width > 12
    assert prior * (1 + (1 - prior) * by_sweep.prior) == pytest.approx(truth.estimate.posterior, abs=1e-11)
    assert by_sweep.log_evidence == pytest.approx(truth.log_evidence)
    assert largest_error(result, truth.posterior) < 1e-11
    assert result.log_evidence == pytest.approx(truth.log_evidence)


@given(st.integers(0, 10_000), st.sampled_from([1, 2**9, 2**12]), st.sampled_from([1, 2**22]))
def test_tiles_and_checkpoints_change_nothing(seed, cache, kept):
    evidence = evidence_of(*random_problem(seed, diseases=12, findings=26))
    whole = gradients(evidence)
    with (
        patch("qmr_lab.inference.exact.stretches.CACHE", cache),
        patch("qmr_lab.inference.exact.plan.KEPT", kept),
    ):
        assume(any(stretch.idle_before for stretch in cost(evidence).route[1]))
        tiled = gradients(evidence)
    for name, value in vars(whole).items():
        assert getattr(tiled, name) == pytest.approx(value, rel=1e-9, abs=1e-9)
    assert tiled.log_evidence == pytest.approx(enumeration(evidence).log_evidence, abs=1e-11)


@given(st.integers(0, 10_000))
def test_a_split_on_the_widest_disease_changes_nothing(seed):
    kb, case = random_problem(seed, diseases=8, findings=16)
    with (
        patch.multiple("qmr_lab.inference.exact.split", WORTH_TRYING=2, WORK_A_BYTE=1e9),
        patch("qmr_lab.inference.exact.few.SLOWER", 1e9),
    ):
        result = qmr.diagnose(kb, case, "exact")
    truth = qmr.diagnose(kb, case, "enumeration")
    assert largest_error(result, truth.posterior) < 1e-12
    assert result.log_evidence == pytest.approx(truth.log_evidence)


def test_a_few_diseases_with_many_findings():
    kb, case = random_problem(0, diseases=5, findings=160)
    result, truth = (qmr.diagnose(kb, case, method) for method in ("auto", "enumeration"))
    assert (result.method, cost(result.evidence).bytes) == ("exact", np.inf)
    assert result.estimate.posterior == pytest.approx(truth.estimate.posterior, rel=1e-9)
    assert result.log_evidence == pytest.approx(truth.log_evidence)


def test_200_findings_in_separate_groups_do_not_underflow():
    prior, links, leak = [1e-9, 2e-9], [[0.5, 0.2], [0.3, 0.9]], [1e-7, 1e-7]
    kb = kb_of(prior * 100, np.kron(np.eye(100), links), leak * 100)
    result, (total, shares) = (
        qmr.diagnose(kb, qmr.Case(kb.findings.index), "exact"),
        precise(prior, links, leak, ["present"] * 2),
    )
    assert result.log_evidence == pytest.approx(100 * float(mpmath.log(total)))
    assert np.exp(result.log_evidence) == 0
    assert result.estimate.posterior == pytest.approx([float(share / total) for share in shares] * 100)


def test_every_exact_reference_answer(shared):
    kb, cases = reference()
    answers = [
        (qmr.diagnose(kb, case, "exact"), answer) for case, answer in cases if answer["kind"] == "exact"
    ]
    assert len(answers) == 36
    for result, answer in answers:
        assert largest_error(result, answer["posterior"]) < 1e-10
        assert result.log_evidence == pytest.approx(answer["log_evidence"], abs=1e-10)


def test_promedas(shared):
    folders = sorted(path.parent for path in (shared / "reference/promedas").glob("*/kb"))
    assert len(folders) == 11
    for folder in folders:
        result = qmr.diagnose(qmr.load_kb(folder / "kb"), *qmr.load_cases(folder / "case.json"), "exact")
        assert (
            largest_error(result, pd.read_csv(folder / "expected.csv", index_col="disease")["posterior"])
            < 1e-6
        )


@given(st.integers(0, 10_000))
def test_derivatives_match_finite_differences(seed):
    """The evidence is linear in each number, so a large step is exact. The step is inwards from 0 or 1."""
    rng = np.random.default_rng(seed)
    links = rng.choice([0, 0, 0.3, 1], (4, 6))
    links[:, 0] = 0.5
    kb = kb_of([0.1, 0, 0.3, 0.02, 0.5, 0.1], links, [0, 0.1, 0.01, 0.2])
    evidence = evidence_of(kb, qmr.Case(kb.findings.index))
    found = gradients(evidence)
    for name in ("prior", "links", "leak"):
        for at, derivative in enumerate(getattr(found, name)):
            moved = getattr(evidence, name).copy()
            values = moved.data if name == "links" else moved
            values[at] += (step := 0.01 if values[at] < 0.9 else -0.01)
            ratio = np.exp(exact(replace(evidence, **{name: moved})).log_evidence - found.log_evidence)
            assert derivative == pytest.approx((ratio - 1) / step, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("position", [28, 32, 33])
def test_memory_is_within_what_the_plan_said(shared, position):
    kb, cases = reference()
    evidence = evidence_of(kb, cases[position][0])
    gradients(evidence)
    tracemalloc.start()
    gradients(evidence)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cost(evidence).bytes / 2 < peak < cost(evidence).bytes + 2e6


def test_past_its_reach_exact_names_mcmc_and_auto_runs_it():
    kb = qmr.load_kb("qmr-size")
    common = qmr.Case(kb.links["finding"].value_counts().index[:45])
    with pytest.raises(qmr.QmrError, match="mcmc"):
        qmr.diagnose(kb, common, "exact")
    assert [qmr.diagnose(kb, case).method for case in (common, kb.cases[0])] == ["mcmc", "exact"]


def test_auto_honours_a_single_disease_and_says_so():
    kb, case = random_problem(3)
    result = qmr.diagnose(kb.with_settings(single_disease=True), case)
    assert result.posterior.equals(qmr.diagnose(kb, case, "tb").posterior)
    assert "exactly one disease" in result.notes[-1]


@pytest.mark.parametrize("method", ["exact", "mcmc"])
def test_threads_do_not_disturb_each_other(method):
    kb, case = random_problem(0, diseases=14, findings=40)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: qmr.diagnose(kb, case, method).posterior, range(4))
    assert all(first.equals(other) for other in others)


@given(st.integers(0, 10_000))
def test_quickscore_is_right_on_small_cases(seed):
    kb, case = random_problem(seed)
    result, truth = (qmr.diagnose(kb, case, method) for method in ("quickscore", "enumeration"))
    assert largest_error(result, truth.posterior) < 1e-6
    assert result.log_evidence == pytest.approx(truth.log_evidence)


def test_quickscore_is_right_or_refuses(shared):
    kb, cases = reference()
    refused = []
    for case, answer in cases[:18]:
        try:
            assert largest_error(qmr.diagnose(kb, case, "quickscore"), answer["posterior"]) < 1e-4
        except qmr.QmrError as error:
            assert "noise" in str(error)
            refused.append(len(case.present))
    assert 5 not in refused
    assert 15 in refused
