"""A student works a hidden patient."""

from playwright.sync_api import expect

import qmr_lab as qmr


def choose(page, prompt, name):
    page.get_by_placeholder(prompt).fill(name)
    page.locator(".qmr-picker").get_by_role("button", name=name, exact=True).click()


def test_from_complaint_to_score(site, page):
    kb = qmr.load_kb("internal-medicine")
    patient = qmr.hidden_patient(kb, 2)
    finding = min(patient.findings - set(patient.seen.present))
    disease = kb.diseases.at[patient.diagnoses[0], "name"]

    page.goto(site + "practice")
    page.get_by_role("button", name="Next patient").click()
    expect(page.get_by_text(f"man of {patient.seen.age:g}")).to_be_visible()
    choose(page, "Ask, examine or test", kb.findings.at[finding, "name"])
    expect(page.get_by_role("cell", name="present")).to_have_count(len(patient.seen.present) + 1)
    expect(page.get_by_role("tab")).to_have_count(0)
    choose(page, "Add a disease", disease)
    expect(page.get_by_role("slider")).to_be_visible()
    page.get_by_role("button", name="Commit").click()
    expect(page.get_by_text(f"You score {75 - kb.findings.at[finding, 'cost']:g}")).to_be_visible()
    expect(page.locator(".qmr-chart svg")).to_be_visible()
