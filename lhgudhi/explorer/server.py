"""What the explorer answers, and to whom."""

import hmac
import json
import secrets
import socket

from werkzeug import Request, Response
from werkzeug.exceptions import Forbidden, HTTPException, NotFound
from werkzeug.routing import Map, RequestRedirect, Rule
from werkzeug.serving import WSGIRequestHandler, make_server

from lhgudhi._runtime import checks
from lhgudhi.explorer.analyses import Pages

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
