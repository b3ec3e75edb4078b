"""Runs blocks on a Dask cluster, and sends what they share to its workers once.

It travels as worker plugins. Unlike scattered data those also reach a worker that joins or restarts later,
so losing a worker loses no input.
"""

import collections
import contextlib
import contextvars
import functools
import io
import itertools
import pickle
import threading
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

import joblib
import numpy as np

from lhgudhi._runtime.extras import require

_LARGE = 2**16  # bytes from which an array is sent apart, to be used by later stages too
_PARCEL = 2**28
_BACKLOG = 8  # blocks that wait beyond two for each thread, so that an adaptive cluster sees cause to grow
_shipment: contextvars.ContextVar["_Shipment | None"] = contextvars.ContextVar("shipment", default=None)
_received: dict[str, Any] = {}
_unpacking = threading.RLock()


def active_client() -> Any:
    return getattr(joblib.parallel.get_active_backend()[0], "client", None)


@contextlib.contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Run the block on the cluster at `address`, if there is one."""
    if address is None:
        yield
        return
    distributed = require("distributed", "dask")
    with distributed.Client(address, timeout=10), joblib.parallel_config(backend="dask"):
        yield


def _parcel(name: str, content: bytes) -> Any:
    # Defined here because Dask is an extra; a local class travels by value.
    class Parcel(require("distributed", "dask").WorkerPlugin):  # type: ignore[misc]
        def __init__(self, name: str, content: bytes) -> None:
            self.name, self.content = name, content

        def setup(self, worker: Any) -> None:
            _store(self.name, self.content)
            self.content = b""

        def teardown(self, worker: Any) -> None:
            _store(self.name, None)

    return Parcel(name, content)


def _store(name: str, content: bytes | None) -> None:
    if content is None:
        _received.pop(name, None)
    else:
        _received.setdefault(name, content)


class _Shipment:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.names: list[str] = []
        self.arrays: dict[Any, tuple[Any, Any]] = {}

    def send(self, content: bytes) -> str:
        self.names.append(f"lhgudhi-{uuid.uuid4().hex}")
        self.client.register_plugin(_parcel(self.names[-1], content))
        return self.names[-1]

    def reference(self, value: Any) -> Any:
        if (
            type(value) is not np.ndarray
            or value.nbytes < _LARGE
            or not value.flags.c_contiguous
            or value.dtype.hasobject
        ):
            return None
        key = value.ctypes.data, value.shape, value.dtype.str
        if key not in self.arrays:
            flat = value.reshape(-1).view(np.uint8)
            names = [
                self.send(flat[start : start + _PARCEL].tobytes()) for start in range(0, len(flat), _PARCEL)
            ]
            self.arrays[key] = (
                (names, value.shape, value.dtype.str),
                value,
            )  # held, so that its address stays its own
        return self.arrays[key][0]


@contextlib.contextmanager
def one_shipment() -> Iterator[Any]:
    """Arrays sent inside the block stay on the workers until it ends."""
    if (client := active_client()) is None or _shipment.get() is not None:
        yield _shipment.get()
        return
    shipment = _Shipment(client)
    _shipment.set(shipment)
    try:
        yield shipment
    finally:
        _shipment.set(None)
        for name in shipment.names:
            with contextlib.suppress(OSError, ValueError):  # a worker may have left
                client.unregister_worker_plugin(name)


def results(
    function: Callable[..., Any], shared: object, blocks: Iterable[object]
) -> Generator[Any, None, None]:
    """`function(shared, block)` for each block, in order. joblib would wait for ever on one that kills its workers."""
    client, blocks = active_client(), iter(blocks)
    joblib.effective_n_jobs(-1)  # raises if the cluster has no worker and starts none
    pending: collections.deque[Any] = collections.deque()
    with one_shipment() as shipment:
        name = shipment.send(_packed((function, shared), shipment))
        try:
            while True:
                room = 2 * sum(client.nthreads().values()) + _BACKLOG - len(pending)
                for block in itertools.islice(blocks, max(room, 0)):
                    pending.append(client.submit(functools.partial(_on_worker, name, block), pure=False))
                if not pending:
                    return
                yield _awaited(pending.popleft())
        finally:
            client.cancel(list(pending))


def _awaited(future: Any) -> Any:
    try:
        # Inside a task, this frees the worker's thread for the blocks.
        with joblib.parallel.get_active_backend()[0].retrieval_context():
            return future.result()
    except require("distributed", "dask").KilledWorker as fault:
        raise ChildProcessError(
            "a block killed every Dask worker that ran it, most likely for lack of memory: give the workers "
            "more, or use a smaller block_size or scale. A checkpoint keeps the blocks before it"
        ) from fault


def _packed(content: object, shipment: _Shipment) -> bytes:
    class Packer(require("cloudpickle", "dask").Pickler):  # type: ignore[misc]
        persistent_id = staticmethod(shipment.reference)

    Packer(packed := io.BytesIO()).dump(content)
    return packed.getvalue()


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, reference: Any) -> Any:
        names, shape, kind = reference
        if isinstance(_received[names[0]], bytes):
            parts = [np.frombuffer(_received[name], np.uint8) for name in names]
            _received.update(dict.fromkeys(names, np.concatenate(parts).view(kind).reshape(shape)))
        return _received[names[0]]


def _on_worker(name: str, block: Any) -> Any:
    with _unpacking:
        if isinstance(_received[name], bytes):
            _received[name] = _Unpacker(io.BytesIO(_received[name])).load()
    function, shared = _received[name]
    return function(shared, block)
