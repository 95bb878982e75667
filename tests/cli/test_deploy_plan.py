"""The commands that Dowser tells people to run, run against a stand-in for gcloud."""

import os
import subprocess
import textwrap

import pytest

from tests.support.advice import declare, declared, findings, index_of, query
from tests.support.program import DOWSER, run

# Each listing takes the next word of the file `states`.
GCLOUD = """#!/bin/sh
echo "$*" >> calls
case "$*" in
  *" create "*) cp "$4" deployed.yaml; [ ! -e refuse-create ] ;;
  *" list"*) read -r state rest < states; echo "$rest" > states
    [ "$state" != fail ] && printf 'READY\\n%s\\n' "$state" ;;
esac
"""

XML = """<datastore-indexes autoGenerate="true">
  <datastore-index kind="K"><property name="{}"/><property name="t"/></datastore-index>
</datastore-indexes>
"""


def deploy(folder, command, states="READY"):
    """The verbs of the gcloud commands that `command` runs."""
    tools = folder / "tools"
    tools.mkdir(exist_ok=True)
    for name, script in {"gcloud": GCLOUD, "sleep": "#!/bin/sh\n"}.items():
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)
    (folder / "states").write_text(states + "\n")
    environment = {"PATH": f"{tools}:{DOWSER.parent}:{os.defpath}", "TMPDIR": str(tools)}
    subprocess.run(["sh", "-c", command], cwd=folder, env=environment, timeout=60)
    calls = (folder / "calls").read_text().splitlines()
    return [
        verb for call in calls for verb in ("create", "list", "cleanup") if verb in call.split()
    ]


def printed_plan(result):
    return textwrap.dedent(result.stderr.split("one command:\n")[1].split("dowser: ")[0])


@pytest.fixture
def removal(tmp_path):
    """The plan for a change that only removes, as its replacements are in the file already."""
    declare(tmp_path, *(index_of("K", words) for words in ("a b t", "a t", "b t")))
    conditions = ("a = 1", "b = 1", "a = 1 AND b = 1")
    lines = (f"SELECT * FROM K WHERE {condition} ORDER BY t\n" for condition in conditions)
    (tmp_path / "queries").write_text("".join(lines))
    (finding,) = findings(tmp_path, "--queries", "queries")
    result = run(tmp_path, "suggest", "--minimal", "--write", "--queries", "queries")
    assert [printed_plan(result).strip()] == finding["fix"]["commands"]
    assert finding["fix"]["caution"] in result.stderr
    return printed_plan(result)


@pytest.mark.parametrize(
    ("states", "verbs"),
    [
        ("CREATING CREATING READY", "create list list list cleanup"),
        ("CREATING NEEDS_REPAIR", "create list list"),
        ("fail", "create list"),
    ],
)
def test_cleanup_comes_only_once_every_index_is_ready(tmp_path, removal, states, verbs):
    assert deploy(tmp_path, removal, states) == verbs.split()


def test_nothing_follows_a_failed_creation(tmp_path, removal):
    (tmp_path / "refuse-create").touch()
    assert deploy(tmp_path, removal) == ["create"]


def test_a_named_database_is_logged_and_aimed_at(tmp_path, serve):
    with serve("--no-index-updates") as server:
        order = [{"property": {"name": name}} for name in "ab"]
        body = {"databaseId": "orders", "query": {"kind": [{"name": "Order"}], "order": order}}
        assert "error" not in server.datastore("runQuery", body)
        query(server, "User", "a b")

    def commands(*options):
        return [finding["fix"]["commands"][0] for finding in findings(tmp_path, *options)]

    create = "gcloud datastore indexes create index.yaml"
    assert commands() == [f"{create} --database=orders", create]
    assert commands("--database", "live") == [f"{create} --database=live"] * 2
    resources = run(tmp_path, "suggest", "--format", "terraform").stdout.split("resource ")[1:]
    assert ['database    = "orders"' in resource for resource in resources] == [True, False]


def test_app_engine_s_generated_indexes_count_and_are_deployed(tmp_path, serve):
    generated = tmp_path / "appengine-generated" / "datastore-indexes-auto.xml"
    generated.parent.mkdir()
    generated.write_text(XML.format("auto"))
    (tmp_path / "datastore-indexes.xml").write_text(XML.format("old"))
    (tmp_path / "dowser.yaml").write_text("index-file: datastore-indexes.xml\n")
    with serve("--no-index-updates") as server:
        query(server, "K", "auto= t")
        query(server, "K", "new= t")

    result = run(tmp_path, "suggest", "--prune", "--write")
    assert "auto" not in result.stdout.replace("autoGenerate", "")
    assert generated.read_text() == XML.format("auto")
    assert deploy(tmp_path, printed_plan(result)) == ["create", "list", "cleanup"]
    deployed = declared(tmp_path, "--index-file", "deployed.yaml")
    assert deployed == [index_of("K", "auto t"), index_of("K", "new t")]
