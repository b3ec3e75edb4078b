"""How often PinchTest rejects where there is no pinch, and how often it finds a planted one.

Usage: python examples/pinch_rates.py [REPEATS]
"""

import sys

import numpy as np
import pandas as pd

import lhgudhi as lh

SIZE, TESTED = 2000, 50


def sphere(rng, dimension, size=SIZE):
    points = rng.normal(size=(size, dimension + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def ball(rng, dimension, size=SIZE):
    return sphere(rng, dimension + 1, size)[:, :dimension]


def saddle(rng, dimension):
    """Curved, and 20 times as dense at one side as at the other."""
    points = rng.uniform(-1, 1, (SIZE, dimension))
    points[:, 0] = 2 * np.log1p(19 * rng.random(SIZE)) / np.log(20) - 1
    return np.c_[points, points[:, 0] ** 2 - points[:, 1] ** 2]


def pinch(rng, dimension):
    """Two balls at right angles that share only their centre, which is row 0."""
    a, b = ball(rng, dimension, SIZE // 2), ball(rng, dimension, SIZE // 2)
    return np.vstack([np.zeros(2 * dimension), np.c_[a, 0 * a], np.c_[0 * b, b]])


def rim(rng, dimension):
    """A ball whose first rows lie on its boundary."""
    return np.vstack([sphere(rng, dimension - 1, TESTED), ball(rng, dimension)])


def cusp(rng, dimension):
    """Two balls in one space that touch at row 0."""
    step = np.eye(dimension)[0]
    return np.vstack(
        [0 * step, ball(rng, dimension, SIZE // 2) + step, ball(rng, dimension, SIZE // 2) - step]
    )


def gaussian(rng, dimension):
    return rng.normal(size=(SIZE, dimension))


def main(repeats=60):
    rates = {}
    for dimension in 2, 3, 5, 12, 20:
        streams = [np.random.default_rng([seed, dimension]) for seed in range(int(repeats))]
        for make in sphere, gaussian, ball, saddle, pinch, rim, cusp:
            points = [0] if make in (pinch, cusp) else range(TESTED)
            tests = [
                lh.PinchTest(random_state=seed).fit(make(rng, dimension), points=points)
                for seed, rng in enumerate(streams)
            ]
            rates.setdefault(make.__name__, {})[dimension] = np.mean(
                [test.p_values_ <= 0.05 for test in tests]
            )
    print("The share of p-values of at most 0.05, by dimension", pd.DataFrame(rates).T.round(3), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
