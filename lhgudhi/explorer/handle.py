"""Starts and stops the explorer."""

import html
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any, Self

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Auto, Point
from lhgudhi.data.types import Data
from lhgudhi.explorer.analyses import Analyses, Pages
from lhgudhi.explorer.server import Server, listening
from lhgudhi.views.pages.document import Source

_POLL = 0.2  # seconds; on Windows, an endless wait is deaf to Ctrl-C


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
