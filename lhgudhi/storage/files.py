"""Saves and loads results by their schemas."""

from collections.abc import Callable

from lhgudhi._runtime import checks, container
from lhgudhi._runtime.container import Fields, Record, Stored, TooNew
from lhgudhi._runtime.types import FilePath
from lhgudhi.storage import data_schemas, homology_schemas, word_schemas
from lhgudhi.storage.packing import pack_ragged, pack_strata

SCHEMAS = [*data_schemas.SCHEMAS, *homology_schemas.SCHEMAS, *word_schemas.SCHEMAS]
_BY_NAME = {schema.name: schema for schema in SCHEMAS}
_BY_CLASS = {schema.cls: schema for schema in SCHEMAS}
_UNPACKED_IN_FORMAT_1: dict[str, dict[str, Callable[[Stored], Stored]]] = {
    "WordMapper": {"bands": pack_ragged, "nodes": pack_ragged},
    "Strata": {"strata": pack_strata},
}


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
        record = _from_format_1(record)
    if record.type not in _BY_NAME:
        raise TooNew(f"it holds a {record.type}")
    return _BY_NAME[record.type].restore(record.version, record.fields)


def _from_format_1(record: Record) -> Record:
    """Its records were the attributes of each class. They become version 1 of the schemas."""
    fields = {_renamed(name, record.fields): value for name, value in record.fields.items()}
    if record.type == "Cloud":
        fields["given"] = fields.pop("data")
        return Record(_cloud_type(fields), 1, fields)
    for name, pack in _UNPACKED_IN_FORMAT_1.get(record.type, {}).items():
        fields[name] = pack(fields[name])
    return Record(record.type, 1, fields)


def _renamed(name: str, fields: Fields) -> str:
    """`_rows` becomes `rows`. Beside the parameter `epsilon`, `epsilon_` becomes `used_epsilon`."""
    bare = name.strip("_")
    return f"used_{bare}" if bare != name and bare in fields else bare


def _cloud_type(fields: Fields) -> str:
    if fields["given"] is not None:
        return "PointCloud"
    if fields["graph"] is None:
        return "UnmeasuredCloud"
    return "FlagComplex" if fields["metric"] == "filtration" else "GraphCloud"
