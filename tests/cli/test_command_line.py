import json
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import lhgudhi as lh

COMMAND = [sys.executable, "-m", "lhgudhi"]


def test_demo_shows_strata_and_both_senses_of_bank(command):
    status, out, _ = command("demo")
    assert "4 surfaces, meeting in 1 singular curve" in out
    money, water = out[out.index("link of 'bank'") :].split("\n         2")
    assert status == 0 and "loan" in money and "river" in water and "river" not in money


def test_analyze_writes_what_the_estimators_compute(command, tmp_path):
    files = [tmp_path / f"out.{ending}" for ending in ("csv", "json", "lhg")]
    status, out, _ = command("analyze", "sample:bank", "--epsilon", 69, *(f"--out={file}" for file in files))
    words = lh.load_embedding("sample:bank")
    fixed, persistent = lh.LocalHomology(69).fit(words), lh.PersistentLocalClustering().fit(words)
    table = pd.read_csv(files[0])
    assert status == 0 and "ε = 69°" in out
    assert table["word"].tolist() == words.words
    assert table["betti_1"].tolist() == fixed.betti_[:, 1].tolist()
    assert table["persistent_cluster"].tolist() == persistent.labels_.tolist()
    assert json.loads(files[1].read_text())["parameters"]["window_"] == list(persistent.window_)
    assert np.array_equal(lh.load(files[2]).persistent.linkage_, persistent.linkage_)


def test_sweep_prints_the_papers_row(command, data):
    _, out, _ = command("sweep", data / "paper/skipgram.txt", "--epsilons", "78:80", "--word", "Bank")
    assert [line.split() for line in out.splitlines() if "bank" in line] == [
        ["bank", "80°", "0", "0", "1", "5"],
        ["bank", "79°", "0", "1", "1", "2"],
        ["bank", "78°", "0", "1", "1"],
    ]


def test_words_stay_text_in_the_terminal(command, tmp_path):
    (source := tmp_path / "words.txt").write_text("[bold]x[/bold] 1 0\n\x1b[31mred 0 1\n:smile: 1 1\n")
    status, out, _ = command("analyze", source)
    assert status == 0 and "[bold]x[/bold]" in out and ":smile:" in out and "\x1b" not in out


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["analyze", "nowhere.txt"], "nowhere.txt"),
        (["analyze", "sample:bank", "--epsilon", "wide"], "--epsilon"),
        (["analyze", "sample:bank", "--window", "70:60"], "window"),
        (["analyze", "sample:bank", "--field", "4"], "prime"),
        (["analyze", "sample:bank", "--max-degree", "-1"], "--max-degree"),
        (["analyze", "sample:bank", "--epsilon", "80", "--max-edges", "5"], "--max-edges"),
        (["analyze", "sample:bank", "--out", "nowhere/a.csv"], "folder"),
        (["analyze", "sample:bank", "--out", "a.doc"], ".csv"),
        (["analyze", "sample:bank", "--limit", "many"], "--limit"),
        (["sweep", "sample:bank", "--word", "bnak"], "bnak"),
        (["sweep", "sample:bank", "--epsilons", "80:40"], "rising"),
        (["sweep", "sample:bank", "--epsilons", "60,65:70"], "LOW:HIGH"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_status(command, arguments, cause):
    status, _, error = command(*arguments)
    assert status != 0 and cause in error and len(error.splitlines()) == 1


def test_the_input_is_never_overwritten(command, tmp_path):
    (source := tmp_path / "v.csv").write_text(text := "a,1,0\nb,0,1\n")
    assert command("analyze", source, "--out", source)[0] == 1 and source.read_text() == text


def test_ctrl_c_stops_the_run_and_leaves_no_partial_file(tmp_path):
    np.save(tmp_path / "cloud.npy", np.random.default_rng(0).normal(size=(150_000, 40)))
    arguments = ["analyze", "cloud.npy", "--out", "out.csv", "--checkpoint", "kept"]
    # A run in the background ignores Ctrl-C, and its children would inherit that.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, earlier)
    try:
        while run.poll() is None and not list(tmp_path.glob("kept/block-*")):
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        error = run.communicate(timeout=60)[1]
    finally:
        run.kill()
    assert run.returncode == 130 and "Traceback" not in error
    assert not (tmp_path / "out.csv").exists() and not list(tmp_path.rglob("*.part"))


def test_sweep_writes_the_printed_table_as_latex(command, tmp_path):
    command("sweep", "sample:bank", "--epsilons", "60,69", "--word", "bank", "--out", tmp_path / "t.tex")
    rows = [line for line in (tmp_path / "t.tex").read_text().splitlines() if " & " in line]
    assert len(rows) == 3 and rows[1].startswith(r"bank & 69\textdegree{} & 0 1")
