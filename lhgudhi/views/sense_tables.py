"""The senses of words in a text, as tables for the terminal."""

import math
from collections.abc import Iterator

from rich.table import Table

from lhgudhi.views.terminal import frame_table, table
from lhgudhi.words.senses.contextual import counted
from lhgudhi.words.senses.corpus import TextSenses


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.0%}"


def sense_tables(found: TextSenses, top: int) -> Iterator[Table]:
    grouped = hasattr(found, "shifts")
    for word, model in found.models.items():
        senses, read, count = model.senses_, len(model.use_labels_), found.counts[word]
        uses = f"{count:,} uses" if read == count else f"a sample of {read:,} of its {count:,} uses"
        title = f"{word!r}: {counted(model)} in {uses}, at the scale {model.scale_:.3g}"
        rows = [(s.name, s.size, _percent(s.share), "".join(s.examples[:1])) for s in senses]
        yield table(title, ["sense", "uses", "share", "typical sentence"], rows)
        if grouped:
            shares = [(group, *map(_percent, row)) for group, *row in model.shares_.itertuples()]
            yield table(f"{word!r} by group", ["group", *(sense.name for sense in senses)], shares)
    if grouped:
        title = "Shift between the groups, with its 95% interval; a large p means that chance gives as much"
        yield frame_table(title, found.shift_table.head(top).round(3))
