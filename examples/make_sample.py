"""Rebuild the bundled samples from spaCy's en_core_web_lg.

Usage: python examples/make_sample.py [MODEL] [FOLDER]
"""

import sys
from pathlib import Path

import numpy as np

import lhgudhi as lh

FINANCE = """bank money loan credit mortgage lender deposit savings cash cheque investor interest debt finance
treasury currency account banker teller vault"""
WATER = """river stream creek shore riverbank canal lake pond estuary delta brook meadow valley flood bridge
waterway embankment upstream ferry marsh"""
COMMON_WORDS = 3000
# Model-made, for these 3,000 words only. A general list, such as better-profanity's, also takes "gay" and "god".
LEFT_OUT = {"ass", "bitch", "damn", "dick", "fuck", "fucked", "fucking", "porn", "shit"}


def main(model: str = "en_core_web_lg", folder: str = "lhgudhi/datasets/sample") -> None:
    vocabulary = lh.load_embedding(f"spacy:{model}")
    bank = [vocabulary.index(word) for word in f"{FINANCE} {WATER}".split()]
    common = [row for row, word in enumerate(vocabulary.words) if word not in LEFT_OUT][:COMMON_WORDS]
    for name, rows in {"bank": bank, "words": sorted({*common, *bank})}.items():
        sample = vocabulary.take(rows)
        # Half precision keeps the files under 2 MB.
        np.savez_compressed(
            Path(folder) / name, words=sample.words, vectors=sample.vectors.astype(np.float16)
        )
        print(name, sample)


if __name__ == "__main__":
    main(*sys.argv[1:])
