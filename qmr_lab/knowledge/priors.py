"""Look at a knowledge base's priors, and change them."""

import numpy as np
import pandas as pd

from .base import KnowledgeBase
from .demographics import age_range


def prior_table(kb: KnowledgeBase) -> pd.DataFrame:
    """By disease id, highest first: the prior, where it came from, and on how many sample records it rests."""
    columns = ["name", "prior", "records", "prior_source"]
    return kb.diseases[columns].sort_values("prior", ascending=False, kind="stable")


def age_sex_rates(kb: KnowledgeBase, disease: str) -> pd.DataFrame:
    """P(disease | age, sex) in each cell: ``independent`` by eq. 8, beside ``joint`` from the crossed counts.

    ``joint`` is NaN where the statistics do not cross age with sex, as the paper's did not. Both follow the
    disease's current prior. With no age groups there is no row.
    """
    id_ = kb.tables.diseases.resolve(disease)
    number, demographics = kb.network.diseases.get_loc(id_), kb.tables.demographics
    cells = pd.MultiIndex.from_product(
        [demographics.age.overall.index, demographics.sex.overall.index], names=["age_group", "sex"]
    )
    own = kb.tables["age_sex"].query("disease == @id_").set_index(cells.names).reindex(cells)
    everyone = kb.tables["population"].set_index(cells.names)["count"].reindex(cells)
    counts = own["count"].fillna(0)
    joint = kb.network.prior[number] * (counts / counts.sum()) / (everyone / everyone.sum()).where(everyone > 0)
    independent = [kb.network.prior_given(age_range(group)[0], sex)[0][number] for group, sex in cells]
    rates = {"independent": independent, "joint": joint.clip(upper=1), "records": own["records"]}
    return pd.DataFrame(rates, cells).reset_index()


def with_prior(kb: KnowledgeBase, disease: str, prior: float, reason: str = "set by hand.") -> KnowledgeBase:
    """A knowledge base with one prior overridden. The override outlasts a new derivation."""
    diseases = kb.tables["diseases"].astype({"prior": object, "override": object})
    row = diseases["id"] == kb.tables.diseases.resolve(disease)
    diseases.loc[row, ["prior", "override"]] = prior
    diseases.loc[row, ["override_reason", "prior_source"]] = reason, f"Subjective estimate: {reason}"
    return kb.with_tables(diseases=diseases)


def with_uniform_priors(kb: KnowledgeBase) -> KnowledgeBase:
    """Every disease at the mean prior, at any age, so that a patient is expected to have as many as before.

    A disease of one sex stays impossible in the other.
    """
    diseases = kb.tables["diseases"]
    uniform = diseases.assign(
        prior=diseases["prior"].mean(), prior_source="Uniform: the mean of all the priors.", records=np.nan
    )
    return kb.with_tables(diseases=uniform, age_sex=kb.tables["age_sex"].iloc[:0])
