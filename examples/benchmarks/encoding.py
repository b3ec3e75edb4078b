"""Time the encoding of uses against a plain transformers loop on the same model.

    python examples/benchmarks/encoding.py data/senses/coarsewsd20-dev.tsv

docs/data.md says how to fetch the table.
The table has the columns `text` and `position`, the number of the target among the text's words.
Times are the process's CPU seconds on one thread, the least of several rounds taken in turn.
"""

import argparse
import csv
import re
import time

import numpy as np
import pandas as pd
import torch
import transformers

from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.encoder import Encoder


def read_uses(path, count):
    table = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    table = table.sample(min(count, len(table)), random_state=0)
    words = [list(re.finditer(r"\S+", text)) for text in table.text]
    return list(table.text), np.array([w[i].span() for w, i in zip(words, table.position, strict=True)])


def plain_loop(tokenizer, model, texts, spans):
    """The states alone, so the loop pays nothing for the head that our encoder also runs."""
    states = []
    for first in range(0, len(texts), 32):
        batch = tokenizer(texts[first : first + 32], padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            layers = model(**batch, output_hidden_states=True).hidden_states
        for line, (start, _) in enumerate(spans[first : first + 32]):
            place = batch.char_to_token(line, start)
            states.append((layers[-1][line, place] + layers[-2][line, place]) / 2)
    return torch.stack(states).numpy()


def cosines(a, b):
    found = (a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    return f"mean cosine {found.mean():.5f}, least {found.min():.5f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("table")
    parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--uses", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--bfloat16", action="store_true", help="time that precision too")
    options = parser.parse_args()

    texts, spans = read_uses(options.table, options.uses)
    uses = texts, spans, Work(n_jobs=1)
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    exact = Encoder(options.model, "cpu")
    tokenizer = transformers.AutoTokenizer.from_pretrained(options.model)
    model = transformers.AutoModel.from_pretrained(options.model)
    order = np.argsort([len(text) for text in texts])
    ways = {
        "plain loop": lambda: plain_loop(tokenizer, model, texts, spans),
        "sorted loop": lambda: plain_loop(tokenizer, model, [texts[i] for i in order], spans[order]),
        "float32": lambda: exact.encode(*uses),
    }
    if options.bfloat16:
        rounded = Encoder(options.model, "cpu", "bfloat16")
        ways["bfloat16"] = lambda: rounded.encode(*uses)

    seconds, results = dict.fromkeys(ways, np.inf), {}
    for name, way in [*ways.items()] * options.rounds:
        start = time.process_time()
        results[name] = way()
        seconds[name] = min(seconds[name], time.process_time() - start)
    for name, spent in seconds.items():
        print(
            f"{name:11} {spent:6.2f} s {len(texts) / spent:6.0f} uses/s {seconds['plain loop'] / spent:5.1f}x"
        )

    print("windows against whole texts:", cosines(results["float32"].firsts, results["plain loop"]))
    if "bfloat16" in results:
        a, b = results["float32"], results["bfloat16"]
        print("bfloat16 against float32:", cosines(a.states, b.states))
        shared = [len({*x} & {*y}) for x, y in zip(a.predictions, b.predictions, strict=True)]
        print(
            f"shared of {a.predictions.shape[1]} predictions: mean {np.mean(shared):.1f}, least {min(shared)}"
        )


if __name__ == "__main__":
    main()
