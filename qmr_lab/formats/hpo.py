"""The Human Phenotype Ontology and its Orphanet annotations as a knowledge base."""

import io
import math
from os import PathLike

import fastobo
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from ..knowledge.cells import number
from ..knowledge.faults import faults_in, refuse_faults
from ..knowledge.mappings import Mappings
from ..knowledge.reporting import Reporting
from ..knowledge.schema import Column, Schema
from .tables import read_valid_table
from .text import File

ROOT = "HP:0000001"
FREQUENCY_CLASSES = {f"HP:004028{5 - level}": level for level in range(6)}  # 0 is "excluded", 5 "obligate"
CLASS_STARTS = (0.05, 0.3, 0.8, 1)  # of classes 2 to 5, as HPO defines them
ANNOTATIONS = Schema(
    (
        *(Column(name, required=True) for name in ("database_id", "hpo_id")),
        *map(Column, ("disease_name", "qualifier", "frequency", "aspect")),
    )
)
# Fitted to case reports from Phenopacket Store, as are the leak prevalence and the reporting model.
MAPPINGS = Mappings({1: 0.05, 2: 0.23, 3: 0.6, 4: 0.91, 5: 1}, {1: 0.46, 2: 0.48, 3: 0.5, 4: 0.52, 5: 0.54})
LEAK_PREVALENCE = 3.5e-4
PRIOR = 1e-5
# A term's import rises by one as the share of diseases that have it falls below each of these.
IMPORT_STEPS = (0.23, 0.07, 0.023, 0.007)


def read_hpo(
    annotations: str | PathLike[str], ontology: str | PathLike[str], database: str | None = None
) -> KnowledgeBase:
    """A knowledge base from a phenotype.hpoa and an hp.obo.

    It has the diseases of one ``database``, as they overlap: by default "ORPHA", or else the file's first.
    """
    with tqdm(total=3, desc="Building from HPO", leave=False, disable=None) as bar:
        findings, hierarchy, release = _terms(File.read(ontology))
        bar.update()
        diseases, links, database = _profiles(File.read(annotations), findings, database)
        bar.update()
        kb = KnowledgeBase.from_tables(
            diseases.assign(prior=PRIOR),
            findings.assign(**{"import": 1}),
            links,
            hierarchy=hierarchy,
        )
        share = np.diff(kb.tables.wiring.arcs.indptr) / len(diseases)
        kb = kb.with_tables(findings=findings.assign(**{"import": 1 + np.digitize(share, IMPORT_STEPS)}))
        bar.update()
    name, credit = ("Orphanet", "Orphanet (orpha.net, CC BY 4.0)") if database == "ORPHA" else (database,) * 2
    return kb.with_settings(
        title=f"Rare disease ({name})",
        description="Curated profiles of rare diseases, for patients who have one of them.",
        provenance=(
            f"From {name} and HPO {release}. Profiles: {credit}. "
            "Terms: the Human Phenotype Ontology (hpo.jax.org)."
        ),
        mappings=MAPPINGS,
        leak_prevalence=LEAK_PREVALENCE,
        reporting=Reporting(),
        single_disease=True,
    )


def _terms(ontology: File) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    try:
        document = fastobo.load(io.BytesIO(f"{ontology.unpacked().text()}\n".encode()), threads=1)
    except SyntaxError as error:
        raise QmrError(
            f"{ontology.name}, line {error.lineno}: this is not an OBO file such as hp.obo."
        ) from None
    release = next(
        (clause.raw_value() for clause in document.header if clause.raw_tag() == "data-version"), "unknown"
    )
    clauses = pd.DataFrame(
        [
            (
                str(frame.id),
                tag,
                clause.synonym.desc
                if tag == "synonym"
                else clause.name
                if tag == "name"
                else clause.raw_value(),
            )
            for frame in document
            if isinstance(frame, fastobo.term.TermFrame)
            for clause in frame
            if (tag := clause.raw_tag()) in ("name", "synonym", "is_a", "alt_id", "replaced_by")
        ],
        columns=["id", "tag", "value"],
    )
    tagged = {
        tag: clauses[clauses["tag"] == tag].set_index("id")["value"]
        for tag in ("name", "synonym", "is_a", "alt_id", "replaced_by")
    }
    replaced = tagged["replaced_by"].groupby("id").first()
    alternatives = tagged["alt_id"][~tagged["alt_id"].isin(replaced.index)]
    former = pd.concat([alternatives, pd.Series(replaced.index, replaced.to_numpy())])
    findings = tagged["name"].drop([*former, ROOT], errors="ignore").to_frame("name")
    findings["synonyms"] = tagged["synonym"].groupby(level=0).agg("|".join)
    findings["former_ids"] = former.groupby(level=0).agg("|".join)
    parents = tagged["is_a"][tagged["is_a"] != ROOT]
    hierarchy = pd.DataFrame({"finding": parents.index, "parent": parents.to_numpy()})
    return findings, hierarchy, release.rsplit("/", 1)[-1].strip()


def _profiles(
    file: File, findings: pd.DataFrame, database: str | None
) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    rows = read_valid_table(file, ANNOTATIONS)
    databases = rows["database_id"].str.split(":").str[0].str.upper()
    listed = databases.unique().tolist()
    database = database.upper() if database else "ORPHA" if "ORPHA" in listed or not listed else listed[0]
    rows = rows[
        (databases == database) & (rows["qualifier"].str.upper() != "NOT") & rows["aspect"].isin(["P", ""])
    ]

    former = findings["former_ids"].dropna().astype("str").str.split("|").explode()
    current = dict(zip(former, former.index, strict=True)) | dict(
        zip(findings.index, findings.index, strict=True)
    )
    finding = rows["hpo_id"].map(current)
    frequency = rows["frequency"].map({text: frequency_class(text) for text in set(rows["frequency"])})
    unknown = "the ontology lacks this term. Use the hp.obo of the same release."
    unclear = "write it as an HPO term (HP:0040281), a count (7/13) or a percentage (54%)."
    refuse_faults(
        faults_in(rows, finding.isna(), "hpo_id", unknown)
        + faults_in(rows, frequency.isna(), "frequency", unclear)
    )
    links = rows.assign(disease=rows["database_id"], finding=finding, frequency=frequency)[frequency > 0]
    if links.empty:
        raise QmrError(
            f"{file.name} has no phenotype from {database}. Its databases: {', '.join(listed) or 'none'}."
        )
    diseases = links.groupby("disease")["disease_name"].first().rename_axis("id").to_frame("name")
    return diseases, links.groupby(["disease", "finding"], as_index=False)["frequency"].max(), database


def frequency_class(text: str) -> float:
    """1 to 5, 0 for never, and NaN if it is no frequency. One that is not stated is the middle class.

    >>> [frequency_class(text) for text in ("HP:0040281", "7/13", "4.5%", "0/9", "")]
    [4, 3, 1, 0, 3]
    """
    if not text or text in FREQUENCY_CLASSES:
        return FREQUENCY_CLASSES.get(text, 3)
    seen, slash, patients = text.partition("/")
    share = number(seen.strip()) / (number(patients.strip()) or math.nan) if slash else number(text)
    if not 0 <= share <= 1 or not (slash or text.endswith("%")):
        return math.nan
    return int(share > 0) + int(np.digitize(share, CLASS_STARTS))
