"""The workbench in a real browser. The ``page`` fixture fails on any request that leaves the machine."""

import json

import pandas as pd
from playwright.sync_api import expect

import qmr_lab as qmr
from tests.browser.driver import in_jupyterlab


def answers(page):
    return page.locator(".qmr-panel", has_text="Side by side").locator(".qmr-chart svg")


def numbers(page):
    """The side-by-side chart's figures, without its run times."""
    return [
        text for text in answers(page).locator("text").all_text_contents() if "%" in text or "rank" in text
    ]


def drive(page):
    """Charts have width, and a slider moves the answers."""
    expect(answers(page)).to_contain_text("finds")
    expect(page.locator(".qmr-chart svg")).to_have_count(3)
    assert all(chart.bounding_box()["width"] > 100 for chart in page.locator(".qmr-chart svg").all())
    before = numbers(page)
    page.get_by_role("slider").nth(1).focus()
    page.keyboard.press("End")
    expect(page.locator(".qmr-level input").nth(1)).to_have_value("1")
    expect(page.get_by_text("▲").first).to_be_visible()
    expect(answers(page)).to_contain_text("finds")
    assert numbers(page) != before
    expect(page.locator(".qmr-error:visible")).to_have_count(0)


def test_in_voila(site, page):
    page.goto(site)
    page.get_by_role("link", name="Open the workbench").click()
    drive(page)


def test_in_jupyterlab(page, tmp_path):
    with in_jupyterlab(page, tmp_path, "dashboards/workbench.ipynb"):
        drive(page)
        expect(page.get_by_text("official Jupyter news")).to_have_count(0)


def test_enter_waits_for_the_last_letter(site, page):
    page.goto(site + "workbench")
    page.get_by_role("button", name="New").click()
    expect(page.get_by_text("No finding is present yet.")).to_be_visible()
    search = page.get_by_placeholder("Add a finding")
    search.press_sequentially("low serum sodium\n")
    expect(page.get_by_role("button", name="→ absent: Low serum sodium")).to_be_visible()
    expect(search).to_have_value("")
    expect(search).to_be_focused()


def test_a_legend_that_grows_stays_inside_its_chart(site, page):
    page.goto(site + "workbench")
    page.get_by_role("tab", name="convergence").click()
    legend = page.locator(".qmr-tabs .role-legend-label")
    expect(legend.filter(has_text="Pneumococcal")).to_be_visible()
    page.get_by_role("button", name="New", exact=True).click()
    expect(legend.filter(has_text="Chronic obstructive")).to_be_in_viewport(ratio=1)


def test_a_case_is_built_by_keyboard_with_a_typo(site, page):
    page.goto(site + "workbench")
    page.get_by_role("button", name="New").click()
    expect(page.get_by_text("No finding is present yet.")).to_be_visible()
    page.get_by_placeholder("Add a finding").fill("hemoptisis")
    expect(page.locator(".qmr-picker td").first).to_be_visible()
    best = page.locator(".qmr-picker td").first.inner_text()
    page.keyboard.press("Enter")
    page.get_by_role("button", name=f"→ absent: {best}").press("Enter")
    expect(page.get_by_role("button", name=f"→ present: {best}")).to_be_visible()
    page.get_by_role("tab", name="Mappings").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Eq. 8:")).to_be_visible()


def test_a_large_phenopacket_moves_to_rare_disease(site, page, shared, tmp_path):
    packet = json.loads((shared / "data/published-cases/phenopackets/case-000.json").read_text())
    (path := tmp_path / "packet.json").write_text(json.dumps(packet) + " " * 12_000_000)
    page.goto(site + "workbench")
    page.locator("input[accept*=jsonl]").set_input_files(path)
    expect(answers(page)).to_contain_text("KBG syndrome")
    expect(page.get_by_text("Diagnosis: KBG syndrome (OMIM:148050)")).to_be_visible()


def test_users_text_stays_text(site, page, tmp_path):
    names = ["<b>Sjögren's</b>", "=1+1", "<img src=x onerror=alert(1)>"]
    kb = qmr.KnowledgeBase.from_tables(
        pd.DataFrame({"id": ["a", "b", "c"], "name": names, "prior": 0.1}),
        pd.DataFrame({"id": ["f"], "name": "WBC <4,000", "import": 3}),
        pd.DataFrame({"disease": ["a", "b", "c"], "finding": "f", "frequency": 3}),
    )
    qmr.save_kb(kb.with_settings(title=names[2], provenance=names[2]), tmp_path / "kb.zip")
    page.goto(site + "workbench")
    page.locator("input[accept='.zip,.xlsx']").set_input_files(tmp_path / "kb.zip")
    for name in names:
        expect(answers(page)).to_contain_text(name)
        expect(page.get_by_role("cell", name=name, exact=True)).to_be_visible()
    assert page.locator(".qmr img").count() == 0


def test_the_theme_switches_and_keeps_the_work(site, page):
    page.goto(site + "workbench")
    page.get_by_label("Age", exact=True).fill("44")
    page.get_by_role("button", name="Dark").click()
    expect(answers(page).get_by_text("Tabular Bayes")).to_have_attribute("fill", "#e8eaed")
    expect(page.get_by_label("Age", exact=True)).to_have_value("44")
