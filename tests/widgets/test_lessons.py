"""The lessons as a student uses them. nbval runs their cells; this also works their controls."""

import ast
import re

import ipywidgets as widgets
import nbformat
import pytest
from qmr_widgets.lessons import Exercise, FindingSwitches, Playground, Prediction
from qmr_widgets.server.pages import NOTEBOOKS

import qmr_lab as qmr

LESSONS = sorted((NOTEBOOKS / "lessons").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def shown_by(cells):
    """The value of each code cell."""
    namespace = {}
    for cell in cells:
        if cell.cell_type == "code":
            tree = ast.parse(cell.source)
            last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, cell.id, "exec"), namespace)
            yield last and eval(compile(ast.Expression(last), cell.id, "eval"), namespace)


def extremes(control):
    if isinstance(control, FindingSwitches):
        return [qmr.Case(), qmr.Case(present=list(control.switches)), qmr.Case(absent=list(control.switches))]
    if isinstance(control, widgets.SelectionSlider):
        return [control.options[0][1], control.options[-1][1]]
    return [control.min, control.max]


@each_lesson
def test_the_text_quotes_what_the_last_cell_checks(path):
    *cells, checks = nbformat.read(path, 4).cells
    text = "\n".join(cell.source for cell in cells).replace("−", "-")
    quoted = re.findall(r'\)\s+== "([^"]+)"', checks.source)
    assert quoted
    assert [it for it in quoted if not re.search(rf"(?<![\d.]){re.escape(it)}(?!\.?\d)", text)] == []


@each_lesson
def test_a_lesson_stores_no_output_and_links_to_the_next(path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells) and "widgets" not in notebook.metadata
    assert 15 <= notebook.metadata.qmr.minutes <= 25
    following = [it.name for it in LESSONS if it > path][:1]
    assert re.findall(r"\]\((.+?\.ipynb)\)", notebook.cells[-2].source) == following


@each_lesson
def test_solutions_are_accepted_and_sliders_work_at_both_ends(path):
    shown = list(shown_by(nbformat.read(path, 4).cells))
    exercises = [it for it in shown if isinstance(it, Exercise)]
    assert len(exercises) >= 3 and any(isinstance(it, Prediction) for it in shown)
    for exercise in exercises:
        exercise.typed.value = re.search(r"<b>(.+?)\.</b>", exercise.solution.value)[1]
        assert "Right" in exercise.wait().verdict.value

    for playground in (it for it in shown if isinstance(it, Playground)):
        start = playground.table.frame
        for control in playground.controls.values():
            changed = False
            for value in extremes(control):
                control.value = value
                assert not playground.wait().error.value
                assert playground.table.frame.notna().all(axis=None)
                changed |= not playground.table.frame.equals(start)
            assert changed
            playground.reset.click()
            assert playground.wait().table.frame.equals(start)
