"""The consultant, as a visitor uses it."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from qmr_widgets.kit.text import percent

import qmr_lab as qmr
from qmr_lab.consult.wording import strongest


@pytest.fixture
def consultant(page, site):
    page.goto(site + "consultant")
    expect(page.get_by_text("Either answer")).to_be_visible()
    page.locator(".qmr-side select").first.select_option(label="Chest pain")
    expect(differential(page)).to_contain_text("Angina pectoris")
    return page


def differential(page):
    return page.locator(".qmr-desk > .qmr-panel")


def turn_to(page, title):
    page.locator(".lm-TabBar-tab", has_text=title).click()
    expect(differential(page).locator("table").first).to_be_in_viewport(ratio=1)
    return page.locator(".widget-tab-contents > :visible")


def search(page, prompt, name):
    page.get_by_placeholder(prompt).fill(name)
    page.locator(".qmr-picker").get_by_role("button", name=name, exact=True).click()


def expect_leader(page, kb, case, assume=None):
    leader = qmr.differential(kb, case, assume).table().iloc[0]
    cells = differential(page).locator("tr").first.locator("td")
    expect(cells).to_have_text([leader["name"], percent(leader["posterior"])])
    return leader["name"]


def saved(page, button):
    with page.expect_download(timeout=60_000) as download:
        button.click()
    return download.value.path().read_bytes()


def test_a_case_from_its_first_complaint_to_the_report(consultant, chest_pain, tmp_path):
    page, kb = consultant, chest_pain
    complaint = kb.findings.at["abrupt-onset", "name"]
    page.get_by_role("button", name="New", exact=True).click()
    expect(page.get_by_text("No finding is present yet.")).to_be_visible()
    search(page, "Add a finding: name", complaint)
    case, tab = qmr.Case([complaint]), turn_to(page, "Ask next")
    for step, answer in enumerate(("present", "absent", "present"), 2):
        question = qmr.suggest(kb, case)["name"].iloc[0]
        expect(tab).to_contain_text(f"Either answer to “{question}”")
        expect(tab.locator(".qmr-chart").first).to_contain_text("If absent")
        tab.get_by_role("button", name=f"{answer.capitalize()}: {question}").click()
        case = case.marked(question, answer)
        leader = expect_leader(page, kb, case)
        expect(tab.locator(".qmr-chart").last).to_contain_text(f"{step}. {question.split()[0]}")

    words = qmr.in_words(qmr.weights_of_evidence(kb, case, leader), leader)
    expect(turn_to(page, "Why")).to_contain_text(words)
    expect(turn_to(page, "Causes")).to_contain_text(complaint)
    expect(turn_to(page, "Network").locator("svg")).to_contain_text("the leak")
    expect(turn_to(page, "Hypotheses")).to_contain_text("This list is exact")
    tab = turn_to(page, "Critique")
    search(page, "Propose a diagnosis", "Pneumonia")
    expect(tab).to_contain_text(
        f"this diagnosis is {percent(qmr.critique(kb, case, 'Pneumonia').probability)}"
    )
    expect(tab.locator("table", has_text="More probable rival")).to_contain_text(leader)
    tab = turn_to(page, "Decision")
    expect(tab).to_contain_text("threshold of 20%")
    tab.locator("input[type=number]").nth(3).fill("60")
    page.keyboard.press("Enter")
    expect(tab).to_contain_text("threshold of 50%")
    expect(turn_to(page, "Spreadsheet").locator("svg")).to_contain_text("%")

    differential(page).get_by_role("button", name="absent", exact=True).click()
    runner_up = expect_leader(page, kb, case, {leader: False})
    report = tmp_path / "report.html"
    report.write_bytes(saved(page, page.get_by_role("button", name="Download report")))
    page.goto(report.as_uri())
    expect(page.locator("tr", has_text="Assumed absent")).to_contain_text(leader)
    expect(page.locator("h2:text('Differential') + table td").first).to_have_text(runner_up)
    expect(page.locator("svg")).to_have_count(5)
    expect(page.locator("body")).to_contain_text("not clinical advice")


def test_the_textbook_is_cross_linked(consultant, chest_pain):
    tab = turn_to(consultant, "Textbook")
    search(consultant, "Look up a disease", "Pneumonia")
    expect(tab.locator("b")).to_have_text("Pneumonia")
    finding = qmr.profile(chest_pain, "Pneumonia")["name"].iloc[0]
    tab.get_by_role("button", name=finding, exact=True).click()
    expect(tab.locator("b")).to_have_text(finding)
    expect(tab.locator("table", has_text="Cause")).to_contain_text("Pneumonia")
    tab.get_by_role("button", name="Back").click()
    expect(tab.locator("b")).to_have_text("Pneumonia")


def test_a_chart_saves_as_png_and_svg(consultant):
    chart = turn_to(consultant, "Why").locator(".qmr-chart")
    expect(chart).to_contain_text("Effect on the odds")
    chart.hover()
    png, svg = (saved(consultant, chart.get_by_role("button", name=kind)) for kind in ("PNG", "SVG"))
    assert png.startswith(b"\x89PNG") and int.from_bytes(png[16:20]) > 1500  # its width
    assert "Effect on the odds" in ElementTree.fromstring(svg).itertext()


def test_the_weights_stay_in_order_when_the_disease_changes(consultant, chest_pain):
    chart = turn_to(consultant, "Why").locator(".qmr-chart").element_handle()
    in_order = """([chart, starts]) => {
        const labels = [...chart.querySelectorAll(".role-axis-label text")];
        const found = starts.map((start) => labels.find((it) => it.textContent.startsWith(start)));
        const tops = found.map((label) => label?.getBoundingClientRect().y);
        return tops.slice(1).every((top, at) => top > tops[at]);
    }"""
    for disease in ("Aortic dissection", "Pneumonia"):
        differential(consultant).get_by_role("button", name=disease, exact=True).click()
        names = strongest(qmr.weights_of_evidence(chest_pain, chest_pain.cases[0], disease))["name"]
        consultant.wait_for_function(in_order, arg=[chart, list(names.str[:20])])
