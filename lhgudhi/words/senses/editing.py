"""The rules for renaming and merging senses, which static and contextual senses share."""

from collections.abc import Iterable

import numpy as np

from lhgudhi._runtime import checks


def place_of(names: list[str], sense: int | str) -> int:
    """Of a sense that is known by its index or its name."""
    if not names:
        raise ValueError("the word has no senses: all its neighbours are forms of itself")
    if isinstance(sense, str):
        return names.index(checks.choice("the sense", sense, tuple(names)))
    return checks.integer("the sense", sense, 0, len(names) - 1)


def place_to_rename(names: list[str], sense: int | str, name: object) -> int:
    place = place_of(names, sense)
    taken = names[:place] + names[place + 1 :]
    if not isinstance(name, str) or not name.strip() or name.isdecimal() or name in taken:
        raise ValueError(
            f"a sense's name must be text that is no number and that no other sense of the word has, not {name!r}"
        )
    return place


def places_to_merge(names: list[str], senses: Iterable[int | str]) -> list[int]:
    listed = np.iterable(senses) and not isinstance(senses, str)
    places = sorted({place_of(names, sense) for sense in senses}) if listed else []
    if len(places) < 2:
        raise ValueError(f"merging needs a list of at least two different senses, not {senses!r}")
    return places


def renumbered(names: list[str]) -> list[str]:
    """A sense that has no name goes by its index."""
    return [str(place) if name.isdecimal() else name for place, name in enumerate(names)]
