"""A student's first lesson, in a real browser."""

from playwright.sync_api import expect


def test_a_student_predicts_answers_and_goes_on(page, site):
    page.goto(site + "01-bayes-rule")
    page.get_by_label("About 95%").check()
    page.get_by_role("button", name="Commit to my answer").click()
    expect(page.get_by_text("The answer is: About 5%")).to_be_visible()
    expect(page.locator("mjx-container").first).to_be_visible()
    expect(page.locator(".qmr-chart").first.locator(".role-mark path")).to_have_count(1000)

    exercise = page.locator(".qmr-panel", has_text="Your answer").first
    expect(exercise.get_by_text("61.3%")).to_be_hidden()
    exercise.get_by_role("textbox").fill("95%")
    exercise.get_by_role("button", name="Check").click()
    expect(exercise).to_contain_text("That is the sensitivity")
    exercise.get_by_role("button", name="Hint").click()
    expect(exercise).to_contain_text("Hint 1.")
    exercise.get_by_role("textbox").fill("0.61")
    page.keyboard.press("Enter")
    expect(exercise).to_contain_text("Right: 61.3%")

    page.get_by_role("link", name="Tabular Bayes").click()
    expect(page.get_by_role("heading", name="From frequencies to tabular Bayes")).to_be_visible()
