"""The front door for complexes: meshes and lists of simplices."""

from typing import TYPE_CHECKING

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import FilePath
from lhgudhi.readers.files import read_simplices
from lhgudhi.readers.table import Reading
from lhgudhi.readers.word_lists import is_path

if TYPE_CHECKING:
    import gudhi


def load_complex(
    path: FilePath, *, encoding: str = "utf-8", max_simplices: int = checks.MAX_SIMPLICES
) -> "gudhi.SimplexTree":
    """Read a simplicial complex from a mesh or a list of simplices.

    Parameters
    ----------
    path : path
        A mesh (OFF, PLY, OBJ, STL, SWC), or a text file with the vertex ids of one simplex on each line; plain or
        compressed. A mesh's vertices are numbered from 0, like the rows that `load_embedding` gives for it.
        Its polygons are cut into triangles, and a vertex without a face stays as an isolated one.
        Where an exporter split the surface along a seam, the first vertex at each place stands for its copies.
    encoding : str, default="utf-8"
        Of a text file.
    max_simplices : int, optional
        A complex with more simplices, faces included, is refused.

    Returns
    -------
    gudhi.SimplexTree
        The simplices and their faces, all with the filtration value 0.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from lhgudhi import load_complex
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "kite.txt")
    ...     _ = path.write_text("0 1 2\\n2 3\\n")
    ...     load_complex(path).num_simplices()
    9
    """
    from lhgudhi.topology.held_tree import HeldTree

    if not is_path(path):
        raise TypeError(f"path must name a file, not be a {type(path).__name__}")
    max_simplices = checks.integer("max_simplices", max_simplices, 1)
    too_large = checks.BudgetError(f"{path}: the complex has more than max_simplices={max_simplices:,}")
    tree, bound = HeldTree(), 0
    for simplex in read_simplices(path, Reading(encoding, needs_faces=True)):
        faces = 2 ** len(simplex) - 1
        # Counting is slow and the bound counts shared faces again and again, so it is corrected rarely.
        if bound + faces > 2 * max_simplices:
            bound = tree.num_simplices()
            if max(bound, faces) > max_simplices:
                raise too_large
        bound += faces
        tree.insert(simplex)
    if tree.num_simplices() > max_simplices:
        raise too_large
    return tree
