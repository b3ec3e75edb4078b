"""Exact stratifications on the command line."""

import pytest
from oracles import closure, tree_of

import lhgudhi as lh


@pytest.mark.parametrize(
    "text",
    [
        "0 1 2\n2 10\n",
        "\ufeff0,1,2\r\n\r\n2,10,\r\n",
        "# a comment\n[0, 1, 2]  # another\n(2, 10)",
        "a;b;c\n0;1;2.0\n2;10;\n",
        "0\t1\t2\n2\t10\n",
        "0.000e+00 1.000e+00 2.000e+00\n2.000e+00 1.000e+01\n",
    ],
)
def test_command_reads_simplex_lists(command, tmp_path, text):
    (tmp_path / "in.txt").write_bytes(text.encode())
    status, output, _ = command(
        "strata", tmp_path / "in.txt", "--method", "sheaf", "--out", tmp_path / "s.lhg"
    )
    assert status == 0 and "sheaf strata" in output
    assert lh.load(tmp_path / "s.lhg") == lh.stratify(tree_of(closure([(0, 1, 2), (2, 10)])), "sheaf")


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "lists no simplices"),
        ("0 1\n1 2 0.5", "line 2: a simplex is a list of whole numbers"),
        ("-1 0", "line 1: a simplex is"),
        ("0 1.000", "line 1: a simplex is"),
        ("0 4294967296", "line 1: a simplex is"),
        ("0 1e999", "line 1: a simplex is"),
        ("NA,1,2\n0,1,3", "line 1: a simplex is"),
        ("0,1,#N/A", "line 1: a simplex is"),
        ('5,6,"1,200"', "whole numbers"),
        ("5;6;1 200", "whole numbers"),
        ("0 1 1", "repeats a vertex"),
        ("OFF\n3 1 0", "OFF mesh"),
        ("0 1 2 3 4 5 6", "more than --max-simplices"),
        (" ".join(map(str, range(80))), "more than --max-simplices"),
    ],
)
def test_command_refuses_bad_lists(command, tmp_path, text, message):
    (tmp_path / "in.txt").write_text(text)
    status, _, errors = command(
        "strata", tmp_path / "in.txt", "--method", "canonical", "--max-simplices", 100
    )
    assert status == 1 and message in errors


@pytest.mark.parametrize("method", ["canonical", "sheaf"])
def test_command_reads_meshes(command, tmp_path, method):
    (tmp_path / "in.obj").write_text(
        "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 1 2 4\nf 1 2 5\n"
    )
    assert command("strata", tmp_path / "in.obj", "--method", method, "--out", tmp_path / "s.lhg")[0] == 0
    pages = tree_of(closure([(0, 1, 2), (0, 1, 3), (0, 1, 4)]))
    assert lh.load(tmp_path / "s.lhg") == lh.stratify(pages, method)
