"""Real projects' index files."""

import json
import re

import pytest
import yaml

from tests.support.advice import declared, findings, index_of, rules
from tests.support.program import run

SAVED = {
    "as it is": lambda text: text,
    "on Windows": lambda text: b"\xef\xbb\xbf" + b"\r\n".join(text.splitlines()),
}


@pytest.fixture
def corpus(shared_data):
    folder = shared_data / "corpus"
    expected = json.loads((folder / "expected.json").read_text())
    files = [*folder.glob("index_yaml/*"), *folder.glob("xml/*")]
    assert files
    return {file: expected[file.relative_to(folder).as_posix()] for file in files}


def query_for(index):
    """GQL that `index` serves: a sort on its last column, and equalities on the ascending ones
    before that."""
    columns = index["properties"]
    split = next((i for i, c in enumerate(columns) if c["direction"] == "desc"), len(columns) - 1)
    split = min([split, *(i for i, c in enumerate(columns) if c["name"] == "__key__")])
    sorted_names = {column["name"] for column in columns[split:]}
    filters = [f"`{column['name']}` = @1" for column in columns[:split]]
    filters += [f"`{c['name']}` > @1" for c in columns[:split] if c["name"] in sorted_names]
    filters += ["__key__ HAS ANCESTOR @2"] * index["ancestor"]
    where = " WHERE " + " AND ".join(filters) if filters else ""
    if columns[split]["name"] == "__key__" and split < len(columns) - 1:
        names = ", ".join(f"`{column['name']}`" for column in columns[split + 1 :])
        return f"SELECT {names} FROM `{index['kind']}`{where} ORDER BY __key__"
    order = ", ".join(f"`{column['name']}` {column['direction']}" for column in columns[split:])
    return f"SELECT * FROM `{index['kind']}`{where} ORDER BY {order}"


@pytest.mark.parametrize("saved", SAVED)
def test_each_file_is_read_and_takes_an_index_with_no_line_changed(tmp_path, corpus, saved):
    (tmp_path / "queries").write_text("SELECT * FROM New WHERE y = @1 ORDER BY t DESC\n")
    for source, indexes in corpus.items():
        file = tmp_path / source.name
        before = SAVED[saved](source.read_bytes())
        file.write_bytes(before)
        assert declared(tmp_path, "--index-file", file) == indexes, source

        result = run(tmp_path, "suggest", "--write", "--index-file", file, "--queries", "queries")
        assert result.returncode == 0, result.stderr
        assert declared(tmp_path, "--index-file", file) == [*indexes, index_of("New", "y -t")]
        after = file.read_bytes()
        cut = (
            before.rindex(b"\n", 0, before.rindex(b"</")) if file.suffix == ".xml" else len(before)
        )
        assert after.startswith(before[:cut]) and after.endswith(before[cut:]), source
        assert after.count(b"\r\n") == (after.count(b"\n") if b"\r\n" in before else 0), source
        if file.suffix == ".yaml":
            assert yaml.safe_load(after)["indexes"][-1]["properties"][0] == {"name": "y"}


def test_each_file_passes_check_before_and_after_minimal(tmp_path, corpus):
    for source, indexes in corpus.items():
        file = tmp_path / source.name
        file.write_bytes(source.read_bytes())
        (tmp_path / "queries").write_text("\n".join(map(query_for, indexes)))
        options = ("--index-file", file, "--queries", "queries")
        assert rules(findings(tmp_path, *options), "error") == [], source

        assert run(tmp_path, "suggest", "--minimal", "--write", *options).returncode == 0
        assert rules(findings(tmp_path, *options), "error") == [], source
        count = len(declared(tmp_path, "--index-file", file))
        print(f"{source.name}: {len(indexes)} indexes, {count} after --minimal")
        assert count <= len(indexes)
        written = file.read_bytes()
        comments = [line for line in source.read_bytes().splitlines() if line.strip()[:1] == b"#"]
        assert [line for line in written.splitlines() if line.strip()[:1] == b"#"] == comments
        run(tmp_path, "suggest", "--minimal", "--write", *options)
        assert file.read_bytes() == written, source


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("golang-samples-slash-comments.yaml", ":15: a YAML comment starts with #"),
        ("spine-mixed-indent.yaml", ":25: .*indentation"),
    ],
)
def test_an_invalid_file_gets_its_line_and_cause(tmp_path, shared_data, name, cause):
    result = run(tmp_path, "indexes", "--index-file", shared_data / "corpus" / "invalid" / name)
    assert result.returncode == 2
    assert re.search(name + cause, result.stderr), result.stderr
