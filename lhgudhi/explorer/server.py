"""The explorer's server: what it answers and to whom, and how it starts and stops."""

import hmac
import html
import json
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any, Self

from werkzeug import Request, Response
from werkzeug.exceptions import Forbidden, HTTPException, NotFound
from werkzeug.routing import Map, RequestRedirect, Rule
from werkzeug.serving import WSGIRequestHandler, make_server

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Auto, Point
from lhgudhi.data.types import Data
from lhgudhi.explorer.analyses import Analyses, Pages
from lhgudhi.views.pages.document import Source

LOOPBACK = "127.0.0.1"
_ROUTES = Map(
    [
        Rule("/<token>/", endpoint="page", methods=["GET"]),
        Rule("/<token>/api/view/<name>", endpoint="view", methods=["GET"]),
        Rule("/<token>/api/point/<int:row>", endpoint="point", methods=["GET"]),
        Rule("/<token>/api/job/<name>", endpoint="job", methods=["GET", "POST", "DELETE"]),
    ]
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}
_POLL = 0.2  # seconds; on Windows, an endless wait is deaf to Ctrl-C


class _Quiet(WSGIRequestHandler):
    timeout = 60  # seconds that a silent connection may hold its thread

    def log(self, type: str, message: str, *args: object) -> None:
        """A log of requests would fill the terminal, and repeat the token."""


def listening(port: int) -> socket.socket:
    """Bound here, since Werkzeug ends the program if a port is taken."""
    try:
        return socket.create_server((LOOPBACK, checks.integer("port", port, 0, 65535)))
    except OSError as fault:
        raise OSError(f"cannot listen on port {port} ({fault.strerror}); port 0 takes a free one") from None


class Server:
    """Answers each request on a thread of its own, so a slow tab holds up nothing else."""

    def __init__(self, content: Pages, listener: socket.socket) -> None:
        port = listener.getsockname()[1]
        self.content, self._token = content, secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{port}/{self._token}/"
        # Browsers, and Werkzeug, leave out the usual port.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        application = Request.application(lambda request: self._respond(request))
        self.http = make_server(
            LOOPBACK, port, application, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )

    def _respond(self, request: Request) -> Response:
        try:
            response = self._answer(request)
        except RequestRedirect as moved:  # to the address with its last slash
            response = moved.get_response()
        except HTTPException as refusal:
            response = _plain(str(refusal.description), refusal.code or 400)
        except (ValueError, TypeError, MemoryError) as fault:  # such as a size limit
            response = _plain(str(fault) or "There is not enough memory.", 422)
        response.headers.update(_HEADERS)
        return response

    def _answer(self, request: Request) -> Response:
        # A web page can point a name of its own at this computer, but cannot hide that name.
        if request.headers.get("Host", "").lower() not in self._hosts:
            raise Forbidden("The explorer answers only at its own address.")
        if not hmac.compare_digest(request.path.split("/")[1].encode(), self._token.encode()):
            raise Forbidden("Open the whole address that the explorer gave.")
        route, values = _ROUTES.bind_to_environ(request).match()
        if route == "page":
            return Response(self.content.page, mimetype="text/html")
        if route == "job":
            return self._job(values["name"], request.method)
        found = self.content.view(values["name"]) if route == "view" else self.content.point(values["row"])
        if found is None:
            raise NotFound(f"There is no such {route}.")
        return Response(found, mimetype="application/octet-stream")

    def _job(self, name: str, method: str) -> Response:
        """Tells how far it is. DELETE cancels it, and POST starts it again."""
        if (job := self.content.jobs.get(name)) is None:
            raise NotFound("There is no such job.")
        if method == "DELETE":
            job.cancel()
        else:
            job.start(again=method == "POST")
        return Response(json.dumps(job.progress()), mimetype="application/json")


def _plain(text: str, status: int) -> Response:
    return Response(text.encode(errors="backslashreplace"), status, mimetype="text/plain")


class Explorer:
    """A running explorer, as `explore` returns it. A `with` block stops it, and a notebook shows its page.

    Attributes
    ----------
    url : str
        The page's address. Whoever has it, on this computer, can read the data.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> with lh.explore(lh.load_embedding("sample:bank"), browser=False) as explorer:
    ...     explorer.url.startswith("http://127.0.0.1:")
    True
    """

    def __init__(self, server: Server, browser: bool = False) -> None:
        self.url, self._http, self._stopped = server.url, server.http, threading.Event()
        self._jobs = server.content.jobs
        self._launcher: tempfile.TemporaryDirectory[str] | None = None
        self._serving = threading.Thread(target=self._http.serve_forever, args=[_POLL], daemon=True)
        self._serving.start()
        threading.Thread(target=self._outlast_script, daemon=False).start()
        if browser:
            self._open_browser()

    def _open_browser(self) -> None:
        """Through a private file, since other users can read a browser's command line, and the address is the key."""
        self._launcher = tempfile.TemporaryDirectory(prefix="lhgudhi-")
        page, url = Path(self._launcher.name, "explorer.html"), html.escape(self.url)
        page.write_text(
            f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0; url={url}">'
            f'<title>Explorer</title><a href="{url}">Open the explorer</a>',
            "utf-8",
        )
        # On a thread, since Python waits for some browsers to close.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    def _outlast_script(self) -> None:
        """Python waits for this thread, so the page outlives a script's last line."""
        while threading.main_thread().is_alive():
            if self._stopped.wait(_POLL):
                return
        # A prompt that is left, or a script that failed, should end.
        if not (self._stopped.is_set() or hasattr(sys, "ps1") or hasattr(sys, "last_value")):
            print(f"The explorer is at {self.url} until Ctrl-C.", file=sys.stderr, flush=True)
            self.wait()

    def wait(self) -> None:
        """Block until Ctrl-C, or until another thread calls `stop`."""
        while not self._stopped.wait(_POLL):
            pass

    def stop(self) -> None:
        """Stop answering, cancel what is being computed, and free the port."""
        for job in self._jobs.values():
            job.cancel()
        self._http.shutdown()
        self._serving.join()  # Werkzeug closes the socket on that thread
        if self._launcher is not None:
            self._launcher.cleanup()
        self._stopped.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *fault: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return "Explorer(stopped)" if self._stopped.is_set() else f"Explorer({self.url})"

    def _repr_html_(self) -> str | None:
        if self._stopped.is_set():
            return None
        url = html.escape(self.url)
        return (
            f'<a href="{url}" target="_blank" rel="noreferrer">Open the explorer in a tab</a>'
            f'<iframe src="{url}" title="Explorer" style="width: 100%; height: 720px; border: 0"></iframe>'
        )


def explore(
    X: Data,
    word: Point | None = None,
    *,
    port: int = 0,
    browser: bool | Auto = "auto",
    source: Source = None,
    **options: Any,
) -> Explorer:
    """Serve a page on this computer that computes any point's link, barcode, sides and senses on demand.

    Its other tabs are computed when they are first opened. It runs until `stop`; a script that ends before
    that waits for Ctrl-C. The other options are those of `compare`: `epsilon`, `window`, `tolerance` and so on.

    Parameters
    ----------
    word : str or int, optional
        The word or row on which the page opens.
    port : int, default=0
        0 takes a free one.
    browser : bool or "auto", default="auto"
        Open the page in a browser. "auto" does so except in a notebook, which shows the page itself.
    source : str, optional
        What the page calls the data.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> explorer = lh.explore(lh.load_embedding("sample:bank"), "bank", browser=False)
    >>> explorer.stop()
    """
    checks.choice("browser", browser, ("auto", True, False))
    opens = "ipykernel" not in sys.modules if browser == "auto" else bool(browser)
    with listening(port) as listener:  # first, so that a taken port is told at once
        return Explorer(Server(Pages(Analyses(X, **options), word, source), listener), opens)
