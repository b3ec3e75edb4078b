"""Where lhgudhi keeps what it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    chosen = os.environ.get("LHGUDHI_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("lhgudhi", appauthor=False)
