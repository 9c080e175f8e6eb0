"""What a teaching point can claim. Each claim is a function of a knowledge base and a case that asserts it.

Ids are separated by spaces. A claim may be about a variant of the case: ``without`` some findings, with
``only`` some, ``adding`` some, or at another ``age`` or ``sex``.
"""

from dataclasses import replace

import qmr_lab as qmr


def variant(case, without="", only="", adding="", **changes):
    named = {*without.split(), *only.split()}
    assert named <= {*case.present, *case.absent}, "The claim names a finding that the case lacks."
    kept = set(only.split()) or {*case.present, *case.absent} - named
    return replace(
        case,
        present=[finding for finding in case.present if finding in kept] + adding.split(),
        absent=[finding for finding in case.absent if finding in kept],
        **changes,
    )


def posterior(kb, case, method="exact", **changes):
    return qmr.diagnose(kb, variant(case, **changes), method=method).posterior


def chance(diseases, above=-1, below=2, **changes):
    """Each of these diseases has a posterior between the bounds."""

    def claim(kb, case):
        found = posterior(kb, case, **changes)
        for disease in diseases.split():
            assert above < found[disease] < below, (disease, changes)

    return claim


def total(diseases, above, below):
    """The posteriors of these diseases add up to a value between the bounds."""

    def claim(kb, case):
        assert above < posterior(kb, case)[diseases.split()].sum() < below

    return claim


def leads(disease, method="exact", **changes):
    """This disease ranks first."""

    def claim(kb, case):
        assert qmr.diagnose(kb, variant(case, **changes), method=method).ranking.idxmin() == disease, changes

    return claim


def falls(diseases, times, **changes):
    """Each disease is this many times less likely in the whole case than in the variant."""

    def claim(kb, case):
        whole, part = posterior(kb, case), posterior(kb, case, **changes)
        for disease in diseases.split():
            assert part[disease] > times * whole[disease], (disease, changes)

    return claim


def all_found(kb, case):
    """The full model believes in every diagnosis."""
    assert posterior(kb, case)[list(case.diagnoses)].min() > 0.7


def tb_misses_one(kb, case):
    """TB gives one of the diagnoses almost nothing."""
    assert posterior(kb, case, "tb")[list(case.diagnoses)].min() < 0.1


def itb_finds_in_turn(kb, case):
    """ITB concludes each diagnosis in a stage of its own, ahead of every other disease."""
    first = qmr.diagnose(kb, case, method="itb").trace.head(len(case.diagnoses))
    assert set(first["disease"]) == set(case.diagnoses)
    assert not first.duplicated(["round", "stage"]).any()


def nothing_else(kb, case):
    """No disease but the diagnoses comes close."""
    assert posterior(kb, case).drop(list(case.diagnoses)).max() < 0.2


def survives_any_omission(kb, case):
    """The diagnosis is near certain with any one finding left out."""
    for finding in case.present:
        assert posterior(kb, case, without=finding)[case.diagnoses[0]] > 0.99, finding


def nonspecific(kb, case):
    """No present finding evokes the diagnosis more strongly than 2."""
    profile = kb.links[kb.links["disease"].isin(case.diagnoses)].set_index("finding")
    assert profile.loc[list(case.present), "evoking_strength"].max() <= 2


def rare(kb, case):
    """A diagnosis has a prior of at most 1 in 10,000."""
    assert kb.diseases.loc[list(case.diagnoses), "prior"].min() <= 1e-4
