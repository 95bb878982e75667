"""The README's commands, on the example app."""

import yaml

from tests.support.program import copy_example, run


def test_the_index_file_writes_itself_and_then_gates(tmp_path):
    app = copy_example("tasks", tmp_path)
    index_file = app / "index.yaml"

    first = run(app, "exec", "--", "npm", "test")
    assert first.returncode == 0, first.stdout
    indexes = yaml.safe_load(index_file.read_text())["indexes"]
    assert [[column["name"] for column in index["properties"]] for index in indexes] == [
        ["done", "owner", "priority"],
        ["tags", "due"],
    ]
    assert run(app, "exec", "--require-indexes", "--", "npm", "test").returncode == 0
    untested = "this query, which no test runs, for want of Task(ancestor, done, -due)"
    assert untested in run(app, "check").stdout

    index_file.write_text(yaml.safe_dump({"indexes": indexes[:1]}))
    gated = run(app, "exec", "--require-indexes", "--", "npm", "test")
    assert gated.returncode == 1
    assert "no matching index found" in gated.stdout
    assert "Task(ancestor, tags, due)" in gated.stderr
