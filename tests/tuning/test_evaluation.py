from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

import qmr_lab as qmr
from qmr_lab import progress
from qmr_lab.formats.diagnosis_maps import Targets, read_diagnosis_map
from qmr_lab.formats.text import File
from qmr_lab.tuning import batch
from qmr_lab.tuning.intervals import mean_interval, share_interval
from tests.benchmarks.resnik import resnik_ranks
from tests.helpers import kb_of, marginals, published_cases, random_problem


@pytest.fixture(scope="module")
def cohort(chest_pain):
    patients = [(None, None), (25, "female"), (70, "male")]
    cases = qmr.simulate_cases(chest_pain, 30, diseases=(1, 2), present=3, absent=2)
    return [replace(case, age=age, sex=sex) for case, (age, sex) in zip(cases, patients * 10, strict=True)]


def agrees_with_diagnose(kb, cases, method):
    rows = qmr.evaluate(kb, cases, method).diagnoses.set_index(["case", "disease"])
    for case in cases:
        result = qmr.diagnose(kb, case, method)
        for disease in case.diagnoses:
            assert rows.at[(case.id, disease), "rank"] == result.ranking[disease]
            if result.posterior is not None:
                assert rows.at[(case.id, disease), "posterior"] == pytest.approx(result.posterior[disease])


@pytest.mark.parametrize("method", ["tb", "itb", "internist", "enumeration"])
def test_each_case_is_answered_as_diagnose_answers_it(chest_pain, cohort, method, monkeypatch):
    monkeypatch.setattr(batch, "MOST_CELLS", 100)
    agrees_with_diagnose(chest_pain, cohort, method)


def test_batch_tb_agrees_under_a_hierarchy_and_a_reporting_model(rare_disease, shared):
    agrees_with_diagnose(rare_disease, published_cases()[:25], "tb")


def test_a_mapping_of_zero_does_not_reuse_the_old_tidying(rare_disease, shared):
    cases = published_cases()[:15]
    qmr.evaluate(rare_disease, cases, "tb")
    agrees_with_diagnose(rare_disease.with_mappings({1: 0, 2: 0}), cases, "tb")


def test_leaks_of_zero_links_of_one_and_twins():
    kb = kb_of([0.1, 0.1, 0.2], [[1, 1, 0], [0, 0, 0.5], [0.3, 0.3, 0.1]], [0, 0, 0.1])
    cases = [
        qmr.Case(["f0"], diagnoses=["d0"], id="twin"),
        qmr.Case(["f2"], ["f0"], diagnoses=["d1"], id="ruled out"),
        qmr.Case(["f0"], diagnoses=["d0", "d1"], id="both twins"),
        qmr.Case(["f0", "f1"], diagnoses=["d0", "d2"], id="needs two"),
    ]
    agrees_with_diagnose(kb, cases[:3], "tb")
    result = qmr.evaluate(kb, cases, "tb")
    assert result.ranks.tolist() == [1.5, 2.5, 1, np.inf]
    assert "probability zero" in result.unscored["needs two"]
    assert result.metrics.notna().all(axis=None)


@pytest.mark.parametrize("seed", range(4))
def test_losses_against_the_joint_distribution(seed):
    kb, case = random_problem(seed)
    case = replace(case, diagnoses=["d1", "d4"])
    posterior = marginals(kb, case)
    true = posterior.index.isin(case.diagnoses)
    row = qmr.evaluate(kb, [case], "enumeration").cases.iloc[0]
    assert row["log_loss"] == pytest.approx(-np.log(np.where(true, posterior, 1 - posterior)).sum())
    assert row["brier"] == pytest.approx(np.square(posterior - true).sum())
    assert row["rank"] == 1 + (posterior[~true] > posterior[true].min()).sum()


def test_a_true_model_is_calibrated_and_a_wrong_one_is_not():
    rng = np.random.default_rng(0)
    links, leak = rng.uniform(0, 0.7, (5, 30)), np.full(5, 0.1)
    kb = kb_of(np.full(30, 0.01), links, leak).with_settings(single_disease=True)
    ids, cases = kb.findings.index, []
    for number, disease in enumerate(rng.integers(30, size=1500)):
        on = rng.random(5) > (1 - leak) * (1 - links[:, disease])
        cases.append(qmr.Case(list(ids[on]), list(ids[~on]), diagnoses=[f"d{disease}"], id=number))

    def covered(kb):
        bins = qmr.evaluate(kb, cases, "tb").calibration
        return bins["posterior"].between(bins["low"], bins["high"]).all()

    assert covered(kb)
    assert not covered(kb_of(np.full(30, 0.01), links[::-1], leak))


def test_no_case_is_dropped_in_silence(chest_pain):
    good = chest_pain.cases[0]
    cases = [
        good,
        replace(good, id="unlisted", diagnoses=["Scurvy"]),
        replace(good, id="partly", diagnoses=[*good.diagnoses, "Scurvy"]),
        replace(good, id="typo", present=["Feverr?"]),
        replace(good, id="unlabelled", diagnoses=[]),
    ]
    result = qmr.evaluate(chest_pain, cases, "tb")
    assert result.ranks.to_dict() == {good.id: 1, "unlisted": np.inf, "partly": 1, "typo": np.inf}
    assert result.metrics.at["top_10", "value"] == 0.5
    assert list(result.unscored.index) == ["unlisted", "typo", "unlabelled"]
    assert "Scurvy" in result.unscored["unlisted"] and "Scurvy" in result.cases.at["partly", "note"]
    assert [note[:6] for note in result.notes] == ["2 of 5", "1 of 5", "1 of 5"]
    assert len(qmr.evaluate(chest_pain, [good, good], "tb").ranks) == 2


def test_ranks_alone_from_a_heuristic(chest_pain, cohort):
    result = qmr.evaluate(chest_pain, cohort, "itb")
    assert result.calibration is None and "log_loss" not in result.metrics.index


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "magic"}, "Unknown method"),
        ({"method": "tb", "trials": 5}, "no option"),
        ({"method": "tb", "ablations": ["no-itb-start"]}, "belongs to the method simulation"),
        ({"ablations": "no-brain"}, "Unknown ablation"),
        ({"cases": []}, "No case has a diagnosis"),
        ({"cases": "cases.jsonl"}, "Expected a list of cases"),
    ],
)
def test_faults_are_named(chest_pain, arguments, message):
    with pytest.raises(qmr.QmrError, match=message):
        qmr.evaluate(chest_pain, **{"cases": chest_pain.cases} | arguments)


def test_ablations_match_the_edits_that_they_stand_for(chest_pain, cohort):
    def posteriors(kb, method="tb", **options):
        return qmr.evaluate(kb, cohort[:6], method, **options).diagnoses["posterior"].tolist()

    leak = chest_pain.network.leak
    stated = chest_pain.with_tables(findings=chest_pain.findings.assign(leak=leak))
    even = chest_pain.with_tables(findings=chest_pain.findings.assign(leak=np.median(leak)))
    uniform = qmr.with_uniform_priors(stated)
    assert posteriors(chest_pain, ablations=["uniform-priors"]) == pytest.approx(posteriors(uniform))
    assert posteriors(chest_pain, ablations=["uniform-leaks"]) == pytest.approx(posteriors(even))
    plain = posteriors(
        chest_pain, "simulation", trials=9000, ablations=["no-itb-start", "no-self-importance"]
    )
    assert plain == posteriors(chest_pain, "simulation", trials=9000, itb_start=False, self_importance=False)
    assert plain != posteriors(chest_pain, "simulation", trials=9000)


def test_a_comparison_pairs_by_id(chest_pain, cohort):
    before = qmr.evaluate(chest_pain, cohort, "tb")
    after = qmr.evaluate(chest_pain, cohort[::-1], "tb", ablations=["uniform-priors"])
    contrast, gain = qmr.compare_evaluations(before, after), before.ranks - after.ranks
    assert set(contrast.better.index) == set(gain.index[gain > 0])
    assert set(contrast.worse.index) == set(gain.index[gain < 0]) != set()
    assert contrast.p_value == pytest.approx(wilcoxon(gain[gain != 0], method="asymptotic").pvalue)
    assert contrast.metrics.at["top_1", "change"] == pytest.approx(after.top(1) - before.top(1))
    assert qmr.compare_evaluations(before, before).p_value == 1
    with pytest.raises(qmr.QmrError, match="same cases"):
        qmr.compare_evaluations(before, qmr.evaluate(chest_pain, cohort[1:], "tb"))


def test_intervals_hold_their_level_when_cases_come_in_groups():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 8)
    draws = rng.normal(size=(400, 40))[:, groups] + rng.normal(size=(400, 320))
    means = np.array([mean_interval(values, groups) for values in draws])
    shares = np.array([share_interval(values > 0, groups) for values in draws])
    assert 0.92 < ((means[:, 1] < 0) & (means[:, 2] > 0)).mean() < 0.98
    assert 0.92 < ((shares[:, 1] < 0.5) & (shares[:, 2] > 0.5)).mean() < 0.98


def test_a_map_prefers_exact_to_broader_and_does_not_guess():
    kb, case = random_problem(0)
    text = "Diagnosis,Label,Disease,Broader\nX:1,One,d1,d2\nX:2,Two,gone,d2\nX:3,Three,d1|d3,\n"
    cases = [replace(case, id=n, diagnoses=[f"x:{n}"]) for n in (1, 2, 3)]
    result = qmr.evaluate(kb, cases, "tb", diagnosis_map=read_diagnosis_map(File("map.csv", text.encode())))
    assert result.diagnoses["disease"].tolist() == ["d1", "d2"]
    assert result.case("2").diagnoses == ("d2",) and "broader" in result.cases.at["2", "note"]
    assert "several diseases" in result.unscored["3"]
    assert read_diagnosis_map(File("bare.tsv", b"A:1\td1\nA:2\td2\n"))["a:1"] == Targets(("d1",))
    with pytest.raises(qmr.QmrError, match="needs the columns"):
        read_diagnosis_map(File("map.csv", b"a,b,c\n1,2,3\n"))


def test_phenopackets_through_the_omim_map(rare_disease, shared):
    packets = qmr.load_cases(shared / "data" / "published-cases" / "phenopackets")
    assert len(qmr.evaluate(rare_disease, packets).unscored) == 40
    result = qmr.evaluate(rare_disease, packets, diagnosis_map=shared / "data" / "omim-to-orpha.tsv")
    assert result.diagnoses["disease"].tolist() == [case.diagnoses[0] for case in published_cases()[:40]]


def test_the_defaults_beat_resnik_as_published(rare_disease, shared):
    baseline, result = (
        resnik_ranks(rare_disease, published_cases()),
        qmr.evaluate(rare_disease, published_cases()),
    )
    tops = [(baseline <= k).mean() for k in (1, 10)]
    assert tops == pytest.approx([0.329, 0.638], abs=0.001)
    assert result.top(1) > tops[0] + 0.08 and result.top(10) > tops[1] + 0.05


def test_progress_only_rises(chest_pain, cohort):
    qmr.evaluate(chest_pain, cohort, "tb")
    reports = []
    with progress.listening(reports.append):
        qmr.evaluate(chest_pain, cohort, "simulation", trials=6000)
    assert (np.diff(reports) > -1e-12).all() and reports[-1] == pytest.approx(1)


def test_a_dask_cluster_gives_the_same_results(chest_pain, cohort):
    distributed = pytest.importorskip("distributed")

    def run():
        return [
            qmr.evaluate(chest_pain, cohort, "tb").cases,
            qmr.evaluate(chest_pain, cohort, "simulation", trials=3000).cases,
        ]

    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        with joblib.parallel_config(backend="dask", n_jobs=-1):
            shared_out = run()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 1
    for here, there in zip(run(), shared_out, strict=True):
        pd.testing.assert_frame_equal(here, there, check_exact=True)
