"""``qmr-lab evaluate``."""

from typing import Annotated

import typer

from . import DEFAULT_KB, Format, FormatOption, KbOption, MethodOption, SeedOption
from .cohorts import CasesArgument, JobsOption, MapOption, SimulateOption, cases_for, records, show, working

MOST_LISTED = 10


def evaluate(
    casefile: CasesArgument = None,
    kb: KbOption = DEFAULT_KB,
    method: MethodOption = "auto",
    form: FormatOption = Format.table,
    seed: SeedOption = 0,
    diagnosis_map: MapOption = None,
    simulate: SimulateOption = None,
    ablate: Annotated[
        list[str] | None,
        typer.Option(
            help="uniform-priors, uniform-leaks, no-itb-start or no-self-importance. May be repeated."
        ),
    ] = None,
    against: Annotated[str | None, typer.Option(help="Compare in pairs with this knowledge base.")] = None,
    against_method: Annotated[str | None, typer.Option(help="Compare in pairs with this method.")] = None,
    jobs: JobsOption = 1,
) -> None:
    """Measure how well a method finds the diagnoses of labelled cases."""
    import qmr_lab as qmr

    knowledge = qmr.load_kb(kb)
    cases, targets = (
        cases_for(knowledge, casefile, simulate, seed),
        qmr.load_diagnosis_map(diagnosis_map or {}),
    )
    with working("Evaluating", jobs):
        result = qmr.evaluate(knowledge, cases, method, seed, diagnosis_map=targets, ablations=ablate or ())
    contrast, notes_before = None, []
    if against or against_method or ablate:
        other = qmr.load_kb(against) if against else knowledge
        with working("Comparing", jobs):
            before = qmr.evaluate(other, cases, against_method or method, seed, diagnosis_map=targets)
        contrast = qmr.compare_evaluations(before, result)
        notes_before = [f"Before: {note}" for note in before.notes if note not in result.notes]

    lines = [repr(result), *(f"  {id_}: {why}" for id_, why in result.unscored.head(MOST_LISTED).items())]
    if len(result.unscored) > MOST_LISTED:
        lines.append(f"  ... and {len(result.unscored) - MOST_LISTED:,} more, which --format csv lists.")
    if not targets and any(it.case.diagnoses and not it.truth for it in result.labelled):
        lines.append("If the diagnoses are in another coding, --diagnosis-map can translate them.")
    if result.calibration is not None and len(result.calibration):
        lines += ["", "Calibration", result.calibration.to_string(index=False, float_format="{:.3f}".format)]
    summary = {
        "method": result.method,
        "metrics": records(result.metrics),
        "calibration": None if result.calibration is None else records(result.calibration),
        "cases": records(result.cases),
        "unscored": result.unscored.to_dict(),
        "notes": result.notes + notes_before,
    }
    if contrast:
        lines += [
            "",
            f"Before: {against or kb} by {contrast.before.method}, with no ablation",
            repr(contrast),
            *notes_before,
        ]
        summary["comparison"] = {
            "metrics": records(contrast.metrics),
            "cases": records(contrast.cases),
            "p_value": contrast.p_value,
            "p_value_by_diagnosis": contrast.p_value_by_diagnosis,
        }
    show(form, "\n".join(lines), summary, (contrast or result).cases, result.notes + notes_before)
