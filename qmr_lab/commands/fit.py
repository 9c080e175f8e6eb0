"""``qmr-lab fit``."""

from pathlib import Path
from typing import Annotated

import typer

from . import DEFAULT_KB, Format, FormatOption, KbOption, SeedOption
from .cohorts import CasesArgument, JobsOption, MapOption, SimulateOption, cases_for, records, show, working


def fit(
    casefile: CasesArgument = None,
    kb: KbOption = DEFAULT_KB,
    target: Annotated[
        str | None,
        typer.Option(help="What to explain: findings (the default, where it applies) or diagnoses."),
    ] = None,
    hold: Annotated[
        list[str] | None, typer.Option(help="Leave this alone, such as imports. May be repeated.")
    ] = None,
    folds: Annotated[int, typer.Option(help="For cross-validation, grouped by diagnosis.")] = 5,
    method: Annotated[
        str | None,
        typer.Option(help="Scores the folds. Default: tb, or auto if a case has several diagnoses."),
    ] = None,
    form: FormatOption = Format.table,
    seed: SeedOption = 0,
    diagnosis_map: MapOption = None,
    simulate: SimulateOption = None,
    output: Annotated[
        Path | None, typer.Option(help="Save the fitted knowledge base as a folder, .zip or .xlsx.")
    ] = None,
    jobs: JobsOption = 1,
) -> None:
    """Fit the frequency and import mappings to labelled cases, and show the gain on held-out diagnoses."""
    import qmr_lab as qmr

    knowledge = qmr.load_kb(kb)
    cases = cases_for(knowledge, casefile, simulate, seed)
    with working("Fitting", jobs):
        found = qmr.fit(
            knowledge,
            cases,
            target,
            hold=hold or (),
            folds=folds,
            method=method,
            seed=seed,
            diagnosis_map=diagnosis_map,
        )
    if output:
        qmr.save_kb(found.kb, output)
    saved = f"Saved to {output}." if output else "Nothing was saved. To accept the fit, add --output."
    summary = {
        "target": found.target,
        "parameters": records(found.table),
        "held_out": records(found.held_out.metrics),
        "gain": found.gain._asdict(),
        "notes": [found.verdict, *found.notes],
    }
    show(form, f"{found!r}\n{saved}", summary, found.table, [found.verdict, *found.notes, saved])
