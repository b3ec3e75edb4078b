"""Find the strata of four sampled shapes, and the exact strata of a small complex.

Usage: python examples/strata.py [FIGURE]
"""

import sys

import gudhi
import matplotlib.pyplot as plt

import lhgudhi as lh


def main(path="strata.png"):
    shapes = {
        "Crossing planes": lh.make_crossing_planes(noise=0.02),
        "Pierced sphere": lh.make_pierced_sphere(noise=0.02),
        "Pinched torus": lh.make_pinched_torus(noise=0.02),
        "Figure of eight": lh.make_figure_eight(noise=0.02),
    }
    figure = plt.figure(figsize=(16, 12))
    figure.subplots_adjust(0.05, 0.1, 0.95, 0.95, wspace=0.25, hspace=0.3)
    for place, (name, points) in enumerate(shapes.items(), 1):
        model = lh.PersistentLocalClustering().fit(points)
        print(name, model, sep="\n  ")
        ax = figure.add_subplot(2, 3, place, projection="3d" if points.shape[1] == 3 else None)
        lh.plot_strata(model, ax=ax).set_title(name)
    figure.axes[2].view_init(elev=60, azim=-20)  # look through the torus's hole

    # A hollow tetrahedron with two whiskers at vertex 0, on which the two methods differ.
    tree = gudhi.SimplexTree()
    for simplex in [0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3], [0, 4], [0, 5]:
        tree.insert(simplex)
    corners = [[0, 0, 1], [1, 0, -0.5], [-0.5, 0.9, -0.5], [-0.5, -0.9, -0.5], [0.8, 0.4, 2], [-0.8, -0.4, 2]]
    for place, method in enumerate(["canonical", "sheaf"], 5):
        strata = lh.stratify(tree, method)
        print(f"Dimensions of the {method} strata:", [stratum.dimension for stratum in strata])
        lh.plot_strata(strata, corners, ax=figure.add_subplot(2, 3, place, projection="3d"))
    figure.savefig(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
