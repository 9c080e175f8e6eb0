"""The studio's panels for a cohort, in a real browser at 1280x720."""

from playwright.sync_api import expect

from tests.browser.driver import serving


def test_a_slider_moves_the_metrics_and_a_case_opens(page):
    def turn_to(title):
        page.get_by_role("tab", name=title).click()

    with serving("serve", "studio", "--kb", "chest-pain") as server:
        page.goto(server.link)
        turn_to("Cohort")
        page.get_by_role("button", name="Simulate").click()
        expect(page.get_by_text("200 of 200 cases usable")).to_be_visible()

        turn_to("Mappings")
        slider, metrics = page.get_by_role("slider").nth(1), page.locator(".qmr-scores .qmr-table")
        slider.press("End")
        expect(metrics).to_contain_text("Change")
        for shown in (slider, metrics, page.locator(".qmr-scores svg")):
            expect(shown).to_be_in_viewport(ratio=1)

        page.get_by_role("button", name="Worse").click()
        expect(page.locator(".qmr-cases")).to_contain_text("Rank before")
        page.locator(".qmr-cases .qmr-link").first.click()
        expect(page.locator("summary:visible", has_text="simulated-")).to_be_visible()
        turn_to("Sensitivity")
        expect(page.get_by_text("Posterior of the chosen disease")).to_be_visible()

        turn_to("Fit")
        page.get_by_role("button", name="Fit", exact=True).click()
        expect(page.get_by_text("better than the values in use")).to_be_visible()
        page.get_by_role("button", name="Accept").click()
        expect(page.locator(".qmr-level input").nth(1)).not_to_have_value("1")
        expect(page.locator(".qmr-error:visible")).to_have_count(0)
