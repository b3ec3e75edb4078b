"""The command that shows and clears the cache of sources."""

import math
from typing import Annotated

from typer import Option

from lhgudhi.views.text import visible


def cache(clear: Annotated[bool, Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show or clear the converted copies of large sources.

    LHGUDHI_CACHE sets the cap in GiB, or is off. LHGUDHI_CACHE_DIR moves the cache.
    """
    from lhgudhi.data import cache as store

    capacity = store.capacity()
    entries = store.tidy(0, draft_seconds=-math.inf) if clear else store.tidy(capacity or 2**63)
    total = sum(entry.size for entry in entries)
    cap = f"the cap is {capacity / 2**20:,.0f} MiB" if capacity else "the cache is off"
    print(visible(f"{store.folder()} holds {total / 2**20:,.0f} MiB; {cap}."))
    for entry in entries:
        print(f"{entry.size / 2**20:8,.0f} MiB  {visible(entry.about)}")
