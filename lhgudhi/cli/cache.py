"""The command that shows and clears the cache of sources."""

from typing import Annotated

from typer import Option

from lhgudhi.views.text import visible


def cache(clear: Annotated[bool, Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show or clear the converted copies of large sources.

    LHGUDHI_CACHE sets the cap in GiB, or is off. LHGUDHI_CACHE_DIR moves the cache.
    """
    from lhgudhi.data import cache as store
    from lhgudhi.data.converted import described

    if clear:
        store.clear()
    entries, capacity = store.entries(), store.capacity()
    total = sum(status.st_size for status in entries.values())
    cap = f"the cap is {capacity / 2**20:,.0f} MiB" if capacity else "the cache is off"
    print(visible(f"{store.folder()} holds {total / 2**20:,.0f} MiB; {cap}."))
    for path, status in entries.items():
        print(f"{status.st_size / 2**20:8,.0f} MiB  {visible(described(path))}")
