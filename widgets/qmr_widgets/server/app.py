"""Voila, set up to need no internet and to serve nothing but QMR Lab's pages."""

import logging
import os
import secrets
import socket
import sys
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.app import Voila

from qmr_lab import QmrError
from qmr_lab.knowledge.builtin import BUILT_IN

from ..session import KB_VARIABLE
from .handlers import HomeHandler, NoticeHandler, PageHandler
from .kernels import OwnPython, WarmKernels
from .pages import NOTEBOOKS, Page, all_pages
from .warm import warm_machine

# Of Voila's own addresses, those that a page needs. The rest list, serve or run any file in the folder.
KEPT = (
    "/api/kernels",
    "/voila/templates",
    "/voila/static",
    "/voila/labextensions",
    "/voila/api/themes",
    "/voila/api/shutdown",
)
LOST_PAGE_SECONDS = (
    900  # how long a kernel waits for a page that vanished without closing, as on a sleeping laptop
)


class Server(Voila):
    pages: list[Page]
    front: Page | None
    template_paths: Any

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths = [str(Path(__file__).parent / "templates"), *self.template_paths]

    def init_settings(self) -> dict[str, Any]:
        settings = super().init_settings()
        settings["voila_jinja2_env"].globals["pages"] = self.pages
        return settings

    def init_handlers(self) -> list[tuple[Any, ...]]:
        plain = {"voila_configuration": self.voila_configuration}

        def notebook(page: Page) -> tuple[Any, ...]:
            return PageHandler, {
                **plain,
                "notebook_path": page.path,
                "template_paths": self.template_paths,
                "config": self.config,
            }

        return [
            *(handler for handler in super().init_handlers() if handler[0].startswith(KEPT)),
            ("/", *(notebook(self.front) if self.front else (HomeHandler, plain))),
            ("/home", HomeHandler, plain),
            # Lessons link to each other by file name, as JupyterLab needs.
            *((rf"/{page.name}(?:\.ipynb)?", *notebook(page)) for page in self.pages),
            ("/(.*)", NoticeHandler, plain),
        ]

    def listen(self) -> None:
        IOLoop.current().add_callback(self.kernel_manager.refill)
        super().listen()

    def launch_browser(self) -> None:
        """Called once the port is open."""
        query = f"?token={self.token}" if self.token else ""
        everywhere = self.ip in ("0.0.0.0", "::")
        link = f"http://{'localhost' if everywhere else self.ip}:{self.port}/{query}"
        print(f"QMR Lab is at {link}  (Ctrl+C stops it)", flush=True)
        if self.token:
            print(
                "Link to share: "
                f"http://{socket.gethostname() if everywhere else self.ip}:{self.port}/{query}",
                flush=True,
            )
        if self.tornado_settings["open_browser"]:
            Thread(target=webbrowser.open, args=[link], daemon=True).start()


def run(front: str | None, kb: str, port: int | None, browser: bool, host: str | None, visitors: int) -> None:
    """Serve until interrupted. With a ``host`` other machines may connect, and must show a token."""
    pages = {page.name: page for page in all_pages()}
    if front is not None and front not in pages:
        raise QmrError(f"There is no dashboard or lesson {front!r}. Choose from {', '.join(pages)}.")
    print("Getting ready. A first start compiles the algorithms, in about a minute.", file=sys.stderr)
    warm_machine(kb)
    os.environ[KB_VARIABLE] = kb if kb in BUILT_IN else str(Path(kb).resolve())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # many kernels share the cores

    config = Config()
    config.VoilaConfiguration.update(
        multi_kernel_manager_class=WarmKernels,
        kernel_spec_manager_class=OwnPython,
        allow_template_override="NO",
        allow_theme_override="NO",
        resources={"pages": list(pages.values())},
    )
    config.WarmKernels.spares = min(visitors, 5 if host else 2)
    config.MappingKernelManager.update(cull_idle_timeout=LOST_PAGE_SECONDS, cull_interval=60, cull_busy=True)
    server = Server(
        config=config,
        config_file_paths=[],
        root_dir=str(NOTEBOOKS),
        ip=host or "127.0.0.1",
        token=secrets.token_hex(6) if host else None,
        log_level=logging.WARNING,
        tornado_settings={"visitors": visitors, "open_browser": browser, "allow_remote_access": bool(host)},
        **({"port": port, "port_retries": 0} if port else {}),
    )
    server.pages, server.front = list(pages.values()), pages.get(front or "")
    server.initialize([])
    server.start()
