"""Start QMR Lab's servers and a browser. Shared by the browser tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from tempfile import TemporaryFile
from urllib.parse import urlparse

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@contextmanager
def serving(*arguments, env=None):
    """Run ``qmr-lab`` with these arguments. Gives the process, with the link that it printed as ``.link``."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "qmr_lab", *map(str, arguments), "--port", str(port), "--no-browser"]
    with TemporaryFile("a+") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **(env or {})})
        try:
            deadline, printed = time.monotonic() + 300, ""
            while not (link := re.search(rf"http://127.0.0.1:{port}/\S*", printed)):
                assert process.poll() is None and time.monotonic() < deadline, printed
                time.sleep(0.2)
                log.seek(0)
                printed = log.read()
            process.link = link[0]
            yield process
        finally:
            process.terminate()
            process.wait(60)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def watched_page(browser, width=1280, height=720):
    """A page that fails if it asks anything of another machine or throws an error."""
    context = browser.new_context(viewport={"width": width, "height": height})
    context.set_default_timeout(30_000)
    page, outside, errors = context.new_page(), [], []

    def note(request):
        if request.url.startswith("http") and urlparse(request.url).hostname != "127.0.0.1":
            outside.append(request.url)

    page.on("request", note)
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    try:
        yield page
        assert not outside, outside
        assert not errors, errors
    finally:
        if not page.is_closed():
            page.goto("about:blank")  # frees the page's kernel
        context.close()


@contextmanager
def in_jupyterlab(page, tmp_path, notebook):
    """Open a notebook in a private JupyterLab, and run its first cell."""
    private = {name: str(tmp_path / name) for name in ("JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_CONFIG_DIR")}
    with serving("lab", tmp_path / "notebooks", env=private) as lab:
        page.goto(lab.link.replace("/lab?", f"/lab/tree/{notebook}?"))
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.locator(".jp-Cell .cm-content").first.click()
        page.keyboard.press("Control+Enter")
        yield
        page.goto("about:blank")
