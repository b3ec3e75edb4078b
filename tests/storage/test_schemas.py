"""The schemas cover their classes, and the stored names change only with a version."""

import json
import zipfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import gudhi
import numpy as np
import pytest
from specimens import POINTS, answers, specimens

import lhgudhi as lh
from lhgudhi._runtime import container
from lhgudhi.storage import files
from lhgudhi.storage.homology_schemas import _ShellReading
from lhgudhi.words.senses.reading import Space

SAVED = Path(__file__).parents[1] / "saved"
SCHEMAS = {schema.cls: schema for schema in files.SCHEMAS}


@pytest.fixture(scope="module")
def fresh():
    made = specimens()
    for name, result in made.items():
        answers(name, result)  # questions fill caches
    return made


def parts(value):
    """The objects with a schema that saving `value` would store."""
    if type(value) in SCHEMAS:
        yield value
        value = SCHEMAS[type(value)].describe(value).fields
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts(item)


def attributes(value):
    return set(value._fields if isinstance(value, tuple) else vars(value))


def test_every_attribute_is_declared(fresh):
    others = [
        fresh["strata-sheaf"][0],
        fresh["explanation-words"].enters(0),
        lh.load(SAVED / "format-1" / "barcodes-function.lhg"),
        lh.Mapper(),
        Space(np.zeros(3), np.arange(2)),
        _ShellReading(1, *np.zeros((3, 1))),
    ]
    met = list(parts([fresh, others]))
    assert set(map(type, met)) == set(SCHEMAS), "each schema needs a specimen"
    for value in met:
        cls = type(value)
        cached = {name for name in dir(cls) if isinstance(getattr(cls, name, None), cached_property)}
        assert (attributes(value) | cached) - SCHEMAS[cls].attributes == set(), cls


def test_every_public_result_has_a_schema():
    classes = [cls for name in lh.__all__ if isinstance(cls := getattr(lh, name), type)]
    assert {cls for cls in classes if issubclass(cls, lh.Result)} - set(SCHEMAS) == {lh.Result, lh.Estimator}


def test_loaded_results_lack_nothing(fresh, tmp_path):
    for name, result in fresh.items():
        lh.save(result, tmp_path / "r.lhg")
        copy = lh.load(tmp_path / "r.lhg")
        assert json.dumps(answers(name, copy)) == json.dumps(answers(name, result)), name
        optional = {*SCHEMAS[type(result)].unsaved.split(), *SCHEMAS[type(result)].caches.split()}
        # Shells of format 2 keep their answers, and never had a confidence or a graph.
        released = [] if name.startswith("shells") else SAVED.glob(f"format-*/{name}.lhg")
        for loaded in copy, *map(lh.load, released):
            assert attributes(loaded) - optional == attributes(result) - optional, name


def test_the_stored_names_are_pinned():
    """To change a schema, append an upgrade to it and add a line to schemas.txt. Never edit a line."""
    pinned = (SAVED / "schemas.txt").read_text().splitlines()
    declared = {
        f"{schema.name} {schema.version}: {' '.join(sorted([*schema.arguments, *schema.state]))}"
        for schema in files.SCHEMAS
    }
    latest = {line.split()[0]: line for line in pinned}
    assert declared == set(latest.values())


def test_upgrades_run_from_the_stored_version_on(monkeypatch, tmp_path):
    released = SCHEMAS[lh.LocalHomology]

    def later(*upgrades):
        schema = replace(released, upgrades=(*released.upgrades, *upgrades))
        monkeypatch.setitem(files._BY_NAME, schema.name, schema)
        monkeypatch.setitem(files._BY_CLASS, schema.cls, schema)

    def doubled(fields):
        return fields | {"epsilon": 2 * fields["epsilon"]}

    def raised(fields):
        return fields | {"epsilon": fields["epsilon"] + 1}

    lh.LocalHomology(5).save(tmp_path / "1.lhg")
    later(doubled)
    lh.LocalHomology(5).save(tmp_path / "2.lhg")
    later(doubled, raised)
    paths = SAVED / "format-1" / "fixed-twins.lhg", tmp_path / "1.lhg", tmp_path / "2.lhg"
    assert [lh.load(path).epsilon for path in paths] == [4, 11, 6]
    monkeypatch.undo()
    with pytest.raises(ValueError, match=f"version {released.version + 1} of LocalHomology.*upgrade lhgudhi"):
        lh.load(tmp_path / "2.lhg")


def test_a_later_type_asks_for_an_upgrade(tmp_path):
    container.write(tmp_path / "r.lhg", object(), lambda _: container.Record("Novelty", 1, {}))
    with pytest.raises(ValueError, match="Novelty.*upgrade lhgudhi"):
        lh.load(tmp_path / "r.lhg")


def test_long_collections_are_stored_as_arrays(tmp_path):
    names = ["", "nul\0", "\ud83d", "\ude00", "😀", *map(str, range(2000))]
    words = lh.Embedding(names, np.ones((len(names), 2)), aliases={f"{row}!": row for row in range(2000)})
    tree = gudhi.SimplexTree()
    for vertex in range(2**31 - 502, 2**31 - 2):
        tree.insert([0, vertex, vertex + 1])
    strata = lh.stratify(tree)
    lh.save([words, strata], tmp_path / "r.lhg")
    with zipfile.ZipFile(tmp_path / "r.lhg") as archive:
        assert len(archive.read(container.MANIFEST)) < 2000
    loaded_words, loaded_strata = lh.load(tmp_path / "r.lhg")
    assert (loaded_words.words, loaded_words.aliases, loaded_strata) == (names, words.aliases, strata)


def test_a_map_keeps_its_lens_and_seed(tmp_path):
    model = lh.WordMapper(lens=list(POINTS[:, 0]), n_blocks=2, random_state=np.random.default_rng(0))
    model.fit(POINTS).save(tmp_path / "r.lhg")
    np.testing.assert_array_equal(lh.load(tmp_path / "r.lhg").fit(POINTS).positions_, model.positions_)
