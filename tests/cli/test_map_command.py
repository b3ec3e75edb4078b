"""The map on the command line."""

import matplotlib

matplotlib.use("agg")


def test_the_command_never_overwrites_its_default_page(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.html").write_text("mine")
    status, out, _ = command("map", "--limit", 300)
    assert status == 0 and "map-2.html" in out and (tmp_path / "map.html").read_text() == "mine"
