"""Thirty visitors arrive within a minute, on loopback: their waits, the memory, and what is left after.

python -m tests.benchmarks.bench_room [KB]

The first visitor is a real browser. The others fetch the page, which runs the notebook, and hold its
kernel's socket open: thirty browsers on the server's own cores would measure the browsers.
"""

import asyncio
import re
import sys
import time

import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.benchmarks.timing import print_table
from tests.browser.driver import chromium, serving, watched_page

VISITORS, MINUTE = 30, 58


def family(server):
    process = psutil.Process(server.pid)
    return [process, *process.children(recursive=True)]


def settle(server):
    """Wait, for at most two minutes, until the server's processes are idle."""
    for _ in range(60):
        before = sum(sum(process.cpu_times()[:2]) for process in family(server))
        time.sleep(2)
        if sum(sum(process.cpu_times()[:2]) for process in family(server)) - before < 0.1:
            return


async def room(server):
    address, token = server.link.split("?token=")
    client, headers = AsyncHTTPClient(max_clients=VISITORS), {"Authorization": f"token {token}"}

    async def visit(number):
        await asyncio.sleep(number * MINUTE / (VISITORS - 1))
        start = time.perf_counter()
        page = (await client.fetch(address, headers=headers, request_timeout=120)).body.decode()
        assert "widget-view" in page
        kernel = re.search(r'"kernelId": "([\w-]+)"', page)[1]
        url = f"{address.replace('http', 'ws')}api/kernels/{kernel}/channels"
        socket = await websocket_connect(HTTPRequest(url, headers=headers, request_timeout=120))
        return time.perf_counter() - start, kernel, socket

    waits, kernels, sockets = zip(*await asyncio.gather(*map(visit, range(VISITORS))), strict=True)
    await asyncio.to_thread(settle, server)
    memory = sum(process.memory_full_info().pss for process in family(server))
    for kernel, socket in zip(kernels, sockets, strict=True):
        socket.close()
        await client.fetch(f"{address}voila/api/shutdown/{kernel}", method="POST", body="", headers=headers)
    return waits, memory


def measure(kb):
    with serving("serve", "workbench", "--kb", kb, "--host", "127.0.0.1") as server:
        settle(server)
        spares = len(family(server))
        with chromium() as browser, watched_page(browser) as page:
            start = time.perf_counter()
            page.goto(server.link)
            page.get_by_text("finds").first.wait_for()
            first = time.perf_counter() - start
        time.sleep(3)
        settle(server)
        waits, memory = asyncio.run(room(server))
        settle(server)
        times = (f"{wait:.1f} s" for wait in (first, np.median(waits), max(waits)))
        return [kb, *times, f"{memory / 1e9:.1f} GB", len(family(server)) - spares]


if __name__ == "__main__":
    print_table(
        [
            "Knowledge base",
            "First visitor, to drawn charts",
            "Median wait for the server",
            "Longest",
            "Memory",
            "Kernels left",
        ],
        [measure(kb) for kb in sys.argv[1:] or ["internal-medicine", "rare-disease"]],
    )
