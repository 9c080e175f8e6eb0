"""Look at a knowledge base's priors, and change them."""

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..case import Case
from ..errors import QmrError
from .base import KnowledgeBase
from .demographics import age_range


@checks_arguments
def priors(kb: KnowledgeBase, age: float | None = None, sex: str | None = None) -> pd.DataFrame:
    """By disease, likeliest first: the prior for such a patient, beside each term of eq. 8 that applies."""
    patient, demographics = Case(age=age, sex=sex), kb.tables.demographics
    prior, _ = kb.network.prior_given(patient.age, patient.sex)
    table = kb.diseases[["name"]].assign(prior=prior, overall=kb.network.prior)
    traits = {
        "age": (demographics.age, demographics.age_group(patient.age)),
        "sex": (demographics.sex, patient.sex),
    }
    for trait, (shares, group) in traits.items():
        if group in shares.overall.index:
            table[f"p_{trait}_given_disease"] = shares.given_disease[group]
            table[f"p_{trait}"] = shares.overall[group]
    return table.sort_values("prior", ascending=False, kind="stable")


@checks_arguments
def prior_by_group(kb: KnowledgeBase, disease: str) -> pd.DataFrame:
    """For each age group and sex: the ``prior`` by eq. 8 and the rate in the statistics, if any."""
    disease = kb.tables.diseases.resolve(disease)
    position, keys = kb.network.diseases.get_loc(disease), ["age_group", "sex"]
    groups = pd.MultiIndex.from_product(
        [kb.tables.demographics.age.overall.index, ["female", "male"]], names=keys
    )
    own = kb.tables["age_sex"].loc[lambda rows: rows["disease"] == disease].set_index(keys).reindex(groups)
    everyone = kb.tables["population"].set_index(keys)["count"].reindex(groups)
    table = pd.DataFrame(
        {
            "prior": [kb.network.prior_given(age_range(group)[0], sex)[0][position] for group, sex in groups],
            "observed": own["count"] / everyone.where(everyone > 0),
            "records": own["records"],
        },
        groups,
    )
    return table.reset_index()


@checks_arguments
def with_prior(kb: KnowledgeBase, disease: str, prior: float) -> KnowledgeBase:
    """A knowledge base with one prior changed. Its spread over age and sex stays."""
    if not 0 <= prior < 1:
        raise QmrError(f"A prior must be from 0 to below 1, not {prior!r}.")
    diseases = kb.tables["diseases"]
    row = diseases["id"] == kb.tables.diseases.resolve(disease)
    # As an override too, so that deriving the priors again keeps it.
    diseases.loc[row, ["prior", "override", "records"]] = prior, prior, np.nan
    diseases.loc[row, ["prior_source", "override_reason"]] = "Set by the user."
    return kb.with_tables(diseases=diseases)


@checks_arguments
def with_uniform_priors(kb: KnowledgeBase) -> KnowledgeBase:
    """Every disease gets the mean prior, whatever the patient's age and sex."""
    diseases = kb.tables["diseases"]
    even = {
        "prior": diseases["prior"].mean(),
        "sex": "",
        "records": np.nan,
        "prior_source": "Uniform: the mean of all priors.",
    }
    return kb.with_tables(diseases=diseases.assign(**even), age_sex=kb.tables["age_sex"].iloc[:0])
