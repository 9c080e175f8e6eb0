"""Every page opens, and a server can be shared by a room. All on loopback."""

import time

import psutil
import pytest
from playwright.sync_api import expect
from qmr_widgets.server.pages import all_pages

from tests.browser.driver import serving, watched_page


@pytest.mark.parametrize("notebook", all_pages(), ids=lambda notebook: notebook.name)
def test_every_page_opens_from_home_with_no_error(site, page, notebook):
    page.goto(site)
    page.locator(f".cards a[href='/{notebook.name}']").click()
    expect(page.locator(".qmr-panel").first).to_be_visible()
    for chart in page.locator(".qmr-chart:not(.qmr-empty):visible").all():
        expect(chart.locator("svg").first).to_be_visible()
    expect(page.locator(".qmr-error:visible")).to_have_count(0)
    assert "error when executing" not in page.inner_text("body")


@pytest.mark.parametrize(
    "path", ["voila/files/dashboards/workbench.ipynb", "voila/tree", "voila/api/contents", "api/kernels"]
)
def test_nothing_but_the_pages_is_served(site, page, path):
    assert page.request.get(site + path).status == 404


def kernels(server):
    return {
        child.pid for child in psutil.Process(server.pid).children() if child.status() != psutil.STATUS_ZOMBIE
    }


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_a_room(browser):
    with (
        serving(
            "serve", "workbench", "--kb", "chest-pain", "--host", "127.0.0.1", "--visitors", "2"
        ) as server,
        watched_page(browser) as first,
        watched_page(browser) as second,
        watched_page(browser) as third,
    ):
        address, token = server.link.split("?token=")
        first.goto(address + "?token=wrong")
        first.get_by_label("Token").fill(token)
        first.keyboard.press("Enter")
        first.get_by_label("Age", exact=True).fill("19")
        first.keyboard.press("Enter")

        second.goto(server.link)
        expect(second.get_by_text("8 diseases")).to_be_visible()
        assert second.get_by_label("Age", exact=True).input_value() not in ("19", "")

        assert third.goto(server.link).status == 503
        expect(third.get_by_text("The room is full")).to_be_visible()
        running = kernels(server)
        second.close(run_before_unload=True)
        eventually(lambda: running - kernels(server))
        third.get_by_role("link", name="try again").click()
        expect(third.get_by_text("8 diseases")).to_be_visible()

        first.get_by_role("button", name="New").click()
        expect(first.get_by_text("No finding is present yet.")).to_be_visible()
        left = psutil.Process(server.pid).children()
    eventually(lambda: not any(child.is_running() for child in left))
