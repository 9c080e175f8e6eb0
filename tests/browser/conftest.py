import pytest

from tests.browser import driver
from tests.conftest import need


@pytest.fixture(scope="package")
def browser():
    need(driver.CHROMIUM, "needs Chromium on the PATH, or its path in CHROMIUM")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def site(browser):
    """The address of ``qmr-lab serve``, ending in a slash."""
    with driver.serving("serve") as server:
        yield server.link


@pytest.fixture
def page(browser):
    with driver.watched_page(browser) as page:
        yield page
