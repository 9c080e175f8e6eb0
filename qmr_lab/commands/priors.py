"""``qmr-lab priors``."""

from pathlib import Path
from typing import Annotated

import typer


def priors(
    kb: Annotated[
        str, typer.Argument(help="A built-in name, or a folder, .zip or .xlsx, with ICD-9-CM codes.")
    ],
    discharges: Annotated[Path, typer.Option(help="A table of icd9, age_group, sex, count and records.")],
    totals: Annotated[Path, typer.Option(help="The same for all patients, without icd9.")],
    any_listed: Annotated[
        bool, typer.Option("--any-listed", help="Count a code in any position, not only the first.")
    ] = False,
    age_groups: Annotated[
        str,
        typer.Option(help="Such as 16-25,26-55,56+. By default, those of the totals.", show_default=False),
    ] = "",
    output: Annotated[Path | None, typer.Option(help="Save the result as a folder, .zip or .xlsx.")] = None,
) -> None:
    """Derive priors by age and sex from hospital discharges, as in the paper."""
    import qmr_lab as qmr

    groups = [group.strip() for group in age_groups.split(",") if group.strip()]
    derived = qmr.derive_priors(qmr.load_kb(kb), *qmr.load_discharges(discharges, totals), any_listed, groups)
    if output:
        qmr.save_kb(derived, output)
    diseases = derived.diseases.sort_values("prior", ascending=False, kind="stable")
    width = diseases.index.str.len().max()
    print(f"{'id':{width}}  {'prior':>9}  records  source")
    for id_, disease in diseases.iterrows():
        coded = disease["icd9"] or disease["override"] >= 0
        records = f"{disease['records']:.0f}" if disease["icd9"] else ""
        source = disease["prior_source"] if coded else "No code, so its prior stays."
        print(f"{id_:{width}}  {disease['prior']:9.4g}  {records:>7}  {source}")
    print(
        f"Saved to {output}." if output else "Nothing was saved. Name a folder, .zip or .xlsx with --output."
    )
