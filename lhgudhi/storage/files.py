"""Saves and loads results by their schemas."""

from lhgudhi._runtime import checks, container
from lhgudhi._runtime.container import Record, Stored, TooNew
from lhgudhi._runtime.types import FilePath
from lhgudhi.storage import data_schemas, format1, homology_schemas, word_schemas

SCHEMAS = [*data_schemas.SCHEMAS, *homology_schemas.SCHEMAS, *word_schemas.SCHEMAS]
_BY_NAME = {schema.name: schema for schema in SCHEMAS}
_BY_CLASS = {schema.cls: schema for schema in SCHEMAS}


def save(result: object, path: FilePath) -> None:
    """Write a result, an estimator or an embedding, or a list or dict of them, to one file, whole or not at all.

    Examples
    --------
    >>> import tempfile, lhgudhi as lh
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lh.save(lh.Embedding(["up", "down"], [[0, 1], [0, -1]]), f"{folder}/words.lhg")
    ...     lh.load(f"{folder}/words.lhg").words
    ['up', 'down']
    """
    container.write(path, result, _describe)


def load(path: FilePath, *, max_bytes: int = checks.MAX_BYTES) -> Stored:
    """Read what `save` wrote, in this or an earlier release. The file holds no pickle, so no code runs.

    A file that unpacks to more than `max_bytes` is refused.

    Examples
    --------
    >>> import tempfile, lhgudhi as lh
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lh.LocalHomology(1.0).fit([[0], [1], [2]]).save(f"{folder}/line.lhg")
    ...     lh.load(f"{folder}/line.lhg").labels_.tolist()
    [0, 1, 2]
    """
    return container.read(path, _restore, checks.integer("max_bytes", max_bytes, 1))


def _describe(value: object) -> Record | None:
    schema = _BY_CLASS.get(type(value))
    return None if schema is None else schema.describe(value)


def _restore(record: Record) -> object:
    if record.version == 0:
        record = format1.migrate(record)
    if record.type not in _BY_NAME:
        raise TooNew(f"it holds a {record.type}")
    return _BY_NAME[record.type].restore(record.version, record.fields)
