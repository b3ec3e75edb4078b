"""How a class is stored, declared apart from the class so that its attributes can change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lhgudhi._runtime.container import Fields, Record, Stored, TooNew


def unchanged(value: Stored) -> Stored:
    return value


class Packed(NamedTuple):
    """An attribute that is stored in another form than it has in memory."""

    attribute: str
    pack: Callable[[Stored], Stored] = unchanged
    unpack: Callable[[Stored], Stored] = unchanged


def _packed(fields: Mapping[str, str | Packed]) -> dict[str, Packed]:
    return {key: Packed(item) if isinstance(item, str) else item for key, item in fields.items()}


def same(attributes: str) -> dict[str, str]:
    """Fields that are stored under the names of these attributes, without underscores at their ends."""
    return {attribute.strip("_"): attribute for attribute in attributes.split()}


def used(options: str) -> dict[str, str]:
    """What automatic options became: `epsilon_` is stored as `used_epsilon`."""
    return {f"used_{option}": f"{option}_" for option in options.split()}


@dataclass(frozen=True)
class Schema:
    """The stored names of one class. They are the format: to change them, append to `upgrades`.

    Attributes
    ----------
    name, cls
        The type in the file, and the class that it stands for.
    arguments
        Stored names and their attributes, which are passed by name to `build`, or else to the class.
    state
        Stored names and attributes that are set afterwards. Each may be absent, as before `fit`.
    caches
        Attributes that are loaded as empty dicts.
    unsaved
        Attributes that are derived again, or that a loaded object does without.
    overrides
        For a stored name, a function of the object that gives its value in place of the attribute.
    upgrades
        The first turns the fields of version 1 into those of version 2, and so on.
    """

    name: str
    cls: type
    arguments: Mapping[str, str | Packed]
    state: Mapping[str, str | Packed] = field(default_factory=dict)
    build: Callable[..., object] | None = None
    caches: str = ""
    unsaved: str = ""
    overrides: Mapping[str, Callable[[Stored], Stored]] = field(default_factory=dict)
    upgrades: tuple[Callable[[Fields], Fields], ...] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.upgrades)

    @property
    def attributes(self) -> set[str]:
        """Every attribute that is accounted for."""
        stored = _packed({**self.arguments, **self.state}).values()
        return {item.attribute for item in stored}.union(self.caches.split(), self.unsaved.split())

    def describe(self, value: object) -> Record:
        fields = {}
        for key, item in _packed({**self.arguments, **self.state}).items():
            if key in self.overrides:
                fields[key] = self.overrides[key](value)
            elif key in self.arguments or hasattr(value, item.attribute):
                fields[key] = item.pack(getattr(value, item.attribute))
        return Record(self.name, self.version, fields)

    def restore(self, version: int, fields: Fields) -> object:
        if version > self.version:
            raise TooNew(f"version {version} of {self.name}")
        for upgrade in self.upgrades[version - 1 :]:
            fields = upgrade(fields)
        given = {item.attribute: item.unpack(fields[key]) for key, item in _packed(self.arguments).items()}
        value = (self.build or self.cls)(**given)
        for key, item in _packed(self.state).items():
            if key in fields:
                setattr(value, item.attribute, item.unpack(fields[key]))
        for cache in self.caches.split():
            setattr(value, cache, {})
        return value
