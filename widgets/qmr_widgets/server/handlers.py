"""What answers each address: a notebook, the home page, or a notice."""

from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web
from voila.handler import BaseVoilaHandler
from voila.tornado.handler import TornadoVoilaHandler


class HomeHandler(BaseVoilaHandler):
    """A plain page, so it costs no kernel."""

    @web.authenticated
    def get(self) -> None:
        self.finish(self.render_template("home.html"))


class NoticeHandler(BaseVoilaHandler):
    """Asks for the token, or says that there is no such page."""

    @allow_unauthenticated
    def get(self, name: str) -> None:
        self.set_status(401 if name == "login" else 404)
        self.finish(self.render_template("login.html" if name == "login" else "404.html"))


class PageHandler(TornadoVoilaHandler):
    """One notebook, if there is room for another visitor."""

    @web.authenticated
    async def get(self, path: Any = None) -> None:
        if self.kernel_manager.in_use >= self.settings["visitors"]:
            self.set_status(503)
            self.finish(self.render_template("full.html"))
            return
        _ = self.xsrf_token  # sets the cookie with which a closing page may shut its kernel down
        await super().get()
