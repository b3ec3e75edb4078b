"""The study that the paper's last section asks for: fixed against persistent local homology, as a Markdown table.

Usage: python examples/stability.py DATA [--only PART ...] [--trials N] [--out FOLDER]

DATA is the folder of fetch_data.py. The part `clouds` takes what --clouds names: .npy files, or `points` of .npz files.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import lhgudhi as lh

ANGLES = {"noise": [2, 5, 20], "kind": "rescaled"}
HEADINGS = (
    "Data",
    "Noise",
    "Scatter",
    "Fixed ε",
    "Persistent",
    "Single linkage",
    "Persistent − fixed",
    "Matched − fixed",
)


def paper(given):
    for name in "skipgram", "glove":
        yield f"paper-{name}", lh.load_embedding(given.data / "paper" / f"{name}.txt"), ANGLES


def glove(given):
    yield "glove", lh.load_embedding("sample:words"), ANGLES


def bert(given):
    """The input embeddings of those words of the sample that are whole tokens."""
    names = "google-bert/bert-base-uncased", "distilbert/distilbert-base-uncased"
    first, second = (lh.load_embedding(f"hf:{name}") for name in names)
    words = sorted(set(lh.load_embedding("sample:words").words) & set(first.words))
    yield "bert-distilbert", first.take(words), {"against": second.take(words)}


def clouds(given):
    for name in given.clouds:
        held = np.load(given.data / name)
        yield Path(name).stem, held["points"] if name.endswith(".npz") else held, {"kind": "rescaled"}


def lines(name, result):
    unit = "°" * (result.metric_ == "angular")  # of distances, whatever the links measure
    for level, row in result.summary.join(result.paired).iterrows():
        noise = "halves" if result.is_against else f"{level:g}{unit}"
        scores = [f"{row[f'ari_{method}']:.2f}" for method in ("fixed", "persistent", "single_linkage")]
        gaps = [
            "{:+.2f} [{:+.2f}, {:+.2f}]".format(
                *(row[prefix + part] for part in ("difference", "low", "high"))
            ).removesuffix(" [+nan, +nan]")
            for prefix in ("", "matched_")
        ]
        yield [name, noise, f"{row['near_scatter']:.2g}{unit}", *scores, *gaps]
        name = ""


def main():
    parts = {part.__name__: part for part in (paper, glove, bert, clouds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--clouds", nargs="+", default=["shapes/cyclooctane.npz", "clouds/spot.npy"])
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument(
        "--out", type=Path, default=Path(), help="for each experiment's figure and LaTeX tables"
    )
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for part in given.only:
        for name, data, options in parts[part](given):
            result = lh.stability(data, n_trials=given.trials, **options)
            for cells in lines(f"{name}, {len(data):,}", result):
                print("|", " | ".join(cells), "|", flush=True)
            result.to_latex(given.out / f"stability-{name}.tex")
            figure, cells = plt.subplots(1, 2, figsize=(6.6, 3), layout="constrained")
            for panel, ax in zip(["labels", "difference"], cells):
                lh.plot_stability(result, panel, ax=ax)
            figure.savefig(given.out / f"stability-{name}.png", dpi=150)
            plt.close(figure)


if __name__ == "__main__":
    main()
