"""Computes over all centres, block by block: the barcodes of their shells, and their contacts."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.shell.contacts import Contacts
from lhgudhi.links.shell.shells import Shells
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.effort import check_effort

CONTACT, _CONTACTS = 0.5, 8  # contacts reach so many radii, or up to one radius to find so many centres
_BLOCK = 2**16  # neighbours


def shell_barcodes(
    shells: Shells, centres: Space, degree: int | None, work: Work, guests: bool = False
) -> tuple[Barcodes, Array]:
    """Barcodes and radii. Shells are searched for block by block, so that they never all stand in memory."""
    shared = shells, centres, degree, guests, work

    def probe(links: Array, top: int) -> object:
        return _block((shells, centres, top + 1, guests, work), links)

    check_effort(np.full(len(centres), shells.neighbours), (degree or 60) - 1, probe, work)
    parts = slices(len(centres), work.block_size or max(1, _BLOCK // shells.neighbours))
    results = list(work.map("Computing barcodes", _block, shared, parts, len(parts)))
    return Barcodes.stack(part[:3] for part in results), np.concatenate([[], *(part[3] for part in results)])


def _block(shared: tuple[Shells, Space, int | None, bool, Work], part: slice | Array) -> tuple[Array, ...]:
    shells, centres, degree, guests, work = shared
    block = centres.subspace(part)
    radii = shells.radii(block, guests)
    with local.blaming(np.arange(part.start, part.stop) if isinstance(part, slice) else part):
        return *shells.barcodes(block, radii, degree, work), radii


def contacts_of(centres: Space, radii: Array, work: Work) -> Contacts:
    """The pairs of nearby centres."""
    parts = slices(len(centres), work.block_size or 4096)
    reaches = list(work.map("Measuring the spacing", _contact_reach, (centres, radii), parts, len(parts)))
    shared = centres, radii, np.concatenate(reaches)
    found = work.map("Joining neighbours", _contact_block, shared, parts, len(parts))
    return Contacts(*map(np.concatenate, zip(*found)))


def _contact_reach(shared: tuple[Space, Array], part: slice) -> Array:
    centres, radii = shared
    spacing = search.ranked(centres.subspace(part), centres, min(_CONTACTS, len(centres) - 1))[1]
    return np.clip(spacing, CONTACT * radii[part], radii[part])


def _contact_block(shared: tuple[Space, Array, Array], part: slice) -> tuple[Array, Array]:
    """Each pair that either end reaches, once, with its length in units of the smaller radius."""
    centres, radii, reaches = shared
    balls = search.balls(centres.subspace(part), centres, reaches[part])
    tails, heads = owners_of(balls.starts) + np.int32(part.start), balls.members
    once = (tails < heads) | (balls.distances > reaches[heads])
    tails, heads = tails[once], heads[once]
    lengths = balls.distances[once] / np.minimum(radii[tails], radii[heads])
    return np.sort(np.column_stack([tails, heads])), lengths.astype(np.float32)
