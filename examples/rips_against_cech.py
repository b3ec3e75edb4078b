"""Does local homology depend on the complex? The paper leaves that open; here is one cloud's answer.

The cloud is a noisy circle with a diameter. GUDHI's Delaunay-Čech complex is filtered by radius, so it is compared
with Rips at twice that. Usage: python examples/rips_against_cech.py
"""

import gudhi
import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh

rng = np.random.default_rng(0)
angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
diameter = np.column_stack([np.linspace(-0.9, 0.9, 18), np.zeros(18)])
points = np.vstack([np.column_stack([np.cos(angles), np.sin(angles)]), diameter]) + rng.normal(
    0, 0.008, (78, 2)
)
cech = gudhi.DelaunayCechComplex(points=points).create_simplex_tree(output_squared_values=False)


def both(epsilon):
    return lh.LocalHomology(epsilon, 2).fit(points), lh.LocalHomology(epsilon / 2, 2, flag=False).fit(cech)


print("    ε   equal Betti numbers   clusters: Rips   Delaunay-Čech   adjusted Rand index")
for epsilon in 0.1, 0.135, 0.17, 0.25, 0.35:
    rips, delaunay = both(epsilon)
    equal = (rips.betti_ == delaunay.betti_).all(axis=1).mean()
    counts, agreement = (
        (rips.labels_.max() + 1, delaunay.labels_.max() + 1),
        adjusted_rand_score(rips.labels_, delaunay.labels_),
    )
    print(f"{epsilon:5.3f} {equal:21.0%} {counts[0]:16} {counts[1]:15} {agreement:21.2f}")

figure, cells = plt.subplots(2, 2, figsize=(9, 9), layout="constrained", sharex=True, sharey=True)
for row, epsilon in zip(cells, (0.135, 0.25)):
    for ax, name, model in zip(row, ("Rips", "Delaunay-Čech"), both(epsilon)):
        for ends in points[model.edges_]:
            ax.plot(*ends.T, color="0.8", linewidth=0.7, zorder=0)
        for betti, colour, marker in zip(range(3), ("#0072B2", "#D55E00", "#000000"), "os^"):
            chosen = np.minimum(model.betti_[:, 1], 2) == betti
            ax.scatter(*points[chosen].T, s=18, c=colour, marker=marker, label=["0", "1", "2 or more"][betti])
        ax.set(title=f"{name}, ε = {epsilon}", xlabel="x", ylabel="y", aspect="equal")
figure.legend(
    *cells[0, 0].get_legend_handles_labels(),
    title="Betti number in degree 1",
    loc="outside lower center",
    ncols=3,
)
figure.savefig("rips-against-cech.png")
