"""Rows that are named by whole documents, as an embedding service gives them."""

import warnings

import browser
import numpy as np
import pandas as pd
import pytest

import lhgudhi as lh

TEXTS = [f"Ticket {n}:\n" + "please look into it. " * 100 + "END" for n in range(60)]


def written(path, seed):
    vectors = np.random.default_rng(seed).normal(size=(60, 24))
    frame = pd.DataFrame({"id": range(100, 160), "text": TEXTS, "embedding": list(vectors), "tokens": 7})
    frame.to_parquet(path)
    return path


@pytest.fixture
def tickets(tmp_path):
    return written(tmp_path / "tickets.parquet", 0)


def test_numbers_beside_a_column_of_vectors_are_metadata_without_a_warning(tickets):
    with warnings.catch_warnings(action="error"):
        assert list(lh.load_embedding(tickets).metadata) == ["id", "tokens"]


def test_the_terminal_cuts_texts_and_files_keep_them(command, tickets, tmp_path):
    options = ["--n-neighbors", 10, "--top", 3, "--out", tmp_path / "out.csv"]
    for arguments in ["split", tickets], ["diff", tickets, written(tmp_path / "new.parquet", 1)]:
        status, out, _ = command(*arguments, *options)
        assert status == 0 and "Ticket" in out and "END" not in out and out.count("\n") < 40
        assert pd.read_csv(tmp_path / "out.csv")["word"].str.endswith("END").all()


def test_a_row_is_named_by_its_id_or_its_beginning(command, tickets):
    for name in "117", "Ticket 17...", "Ticket 17:\\nplease…":
        status, out, _ = command("explain", tickets, name)
        assert status == 0 and "link of 'Ticket 17:" in out
    status, _, error = command("explain", tickets, "Ticket 1...")
    assert status and "fits 11 rows" in error


def test_pages_cut_texts_in_lists_and_tables(tickets, tmp_path):
    lh.write_html(lh.SplitNeighborhoods(10).fit(lh.load_embedding(tickets)), tmp_path / "page.html")
    with browser.opened(tmp_path / "page.html") as page:
        page.locator("td button.word").first.click()
        assert page.locator("aside .words button").first.get_attribute("title") in TEXTS
        assert ":\\nplease" in page.locator("aside .words button").first.inner_text()
        assert max(map(len, page.locator("td, .words button").all_text_contents())) <= 200
