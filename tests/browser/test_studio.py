"""The studio in a real browser: the whole loop, and the warning that keeps work from being lost."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

import qmr_lab as qmr
from tests.browser.driver import in_jupyterlab


def turn_to(page, title):
    page.get_by_role("tab", name=title, exact=True).click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).filter(visible=True)


def type_in(page, label, text):
    box = page.get_by_label(label, exact=True).filter(visible=True)
    box.fill(text)
    box.press("Enter")
    return box


def upload(page, path):
    page.locator(".qmr-toolbar input[type=file]").set_input_files(path)


def download(page, name, folder):
    with page.expect_download() as started:
        button(page, name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def warns(page):
    """Whether the page would ask before it closes."""
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def drag(page, slider, pause=0):
    box = slider.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 25, y, steps=5)
    page.wait_for_timeout(pause)
    page.mouse.move(x + 70, y, steps=5)
    page.mouse.up()


@pytest.mark.parametrize("suffix", [".zip", ".xlsx"])
def test_from_upload_through_edit_fit_and_undo_to_reload(site, page, tmp_path, chest_pain, suffix):
    cases = qmr.simulate_cases(chest_pain.with_mappings({2: 0.35}), 80)
    ours = replace(chest_pain.with_settings(title="Our ward"), cases=tuple(cases))
    qmr.save_kb(ours, tmp_path / f"given{suffix}")
    last = page.locator(".qmr-last")
    page.goto(site + "studio")
    upload(page, tmp_path / f"given{suffix}")
    expect(page.locator(".qmr-toolbar select")).to_have_value("Our ward")

    turn_to(page, "Edit")
    page.get_by_placeholder("Search, or type a new name").fill("Acute myocardial")
    page.locator(".qmr-picker").get_by_role("button", name="Acute myocardial infarction").click()
    type_in(page, "Prior", "3%")
    expect(last).to_contain_text("→ 0.03")
    page.get_by_placeholder("Link a finding").fill("<b>Hiccups")
    button(page, "New finding").click()
    refused = type_in(page, "Frequency: <b>Hiccups", "9")
    expect(page.locator(".qmr-error:visible")).to_contain_text("from 1 to 5")
    expect(refused).to_have_value("3")
    type_in(page, "Frequency: <b>Hiccups", "1")
    expect(last).to_contain_text("<b>Hiccups, frequency: 3 → 1")
    edited = qmr.add_finding(qmr.change_disease(ours, "acute-mi", prior=0.03), "<b>Hiccups", import_=3)
    edited = qmr.set_link(edited, "acute-mi", "<b>Hiccups", frequency=1)

    turn_to(page, "Mappings")  # its sliders must not round what the fit gives them
    turn_to(page, "Fit")
    button(page, "Fit").click()
    button(page, "Accept").click()
    expect(last).to_contain_text("Mappings")
    assert qmr.load_kb(download(page, f"Download {suffix}", tmp_path)).mappings != ours.mappings
    expect(last).to_contain_text("more")
    button(page, "↶ Undo").click()
    expect(last).to_contain_text("Hiccups")
    expect(page.get_by_text("● Unsaved")).to_be_visible()
    assert warns(page)

    saved = download(page, f"Download {suffix}", tmp_path)
    assert qmr.diff(edited, qmr.load_kb(saved)).empty
    expect(page.locator(".qmr-unsaved")).to_have_count(0)
    assert not warns(page)

    page.reload()
    expect(last).to_have_text("No changes yet.")
    upload(page, saved)
    expect(page.locator(".qmr-toolbar")).to_contain_text(f"{len(edited.findings)} findings")
    assert qmr.diff(edited, qmr.load_kb(download(page, "Download .zip", tmp_path))).empty
    expect(page.locator(".qmr-error:visible")).to_have_count(0)


def test_a_drag_shows_in_the_metrics_and_is_one_step(site, page):
    page.goto(site + "studio")
    metrics, slider = page.locator(".qmr-table", has_text="Log loss"), page.get_by_role("slider").nth(1)
    expect(metrics).to_be_visible()
    assert not warns(page)
    drag(page, slider, pause=1500)
    expect(metrics).to_contain_text("Change")
    for seen in (metrics, page.get_by_role("slider").last):
        expect(seen).to_be_in_viewport(ratio=1)
    assert warns(page)  # though the editor was never opened

    page.locator(".qmr-table", has_text="Ranked first").get_by_role("button").first.click()
    expect(page.get_by_text("Add INTERNIST-1")).to_be_visible()
    page.mouse.wheel(0, 2000)
    for name in ("↶ Undo", "Download .zip"):
        expect(button(page, name)).to_be_in_viewport()
    button(page, "↶ Undo").click()
    expect(page.locator(".qmr-last")).to_have_text("No changes yet.")
    expect(page.locator(".qmr-level input").nth(1)).to_have_value("0.2")
    assert not warns(page)


def save_notebook(page):
    """Or JupyterLab would warn of the notebook itself. A late output can dirty it again, hence the loop."""
    dirty = page.locator(".jp-mod-dirty")
    expect(page.get_by_text("| Idle")).to_be_visible()
    for _ in range(20):
        page.keyboard.press("Control+s")
        page.wait_for_timeout(1_000)
        if not dirty.count():
            break
    expect(dirty).to_have_count(0)


def test_jupyterlab_warns_of_unsaved_work(page, tmp_path):
    with in_jupyterlab(page, tmp_path, "dashboards/studio.ipynb"):
        expect(page.locator(".qmr-last")).to_have_text("No changes yet.")
        save_notebook(page)
        assert not warns(page)
        page.get_by_role("slider").nth(1).press("End")
        expect(page.get_by_text("● Unsaved")).to_be_visible()
        save_notebook(page)
        assert warns(page)
