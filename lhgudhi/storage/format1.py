"""Turns the records of format 1, which were the attributes of each class, into version 1 of the schemas."""

from collections.abc import Callable

from lhgudhi._runtime.container import Fields, Record, Stored
from lhgudhi.storage.packing import pack_ragged, pack_strata

_PACKED: dict[str, dict[str, Callable[[Stored], Stored]]] = {
    "WordMapper": {"bands": pack_ragged, "nodes": pack_ragged},
    "Strata": {"strata": pack_strata},
}


def migrate(record: Record) -> Record:
    fields = {_renamed(name, record.fields): value for name, value in record.fields.items()}
    if record.type == "Cloud":
        fields["given"] = fields.pop("data")
        return Record(_cloud_type(fields), 1, fields)
    for name, pack in _PACKED.get(record.type, {}).items():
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
