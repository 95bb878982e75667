"""check, suggest, explain, and where their options come from."""

import itertools
import json
import os
import pty
import shutil
import subprocess

import pytest

from tests.support.advice import declare, declared, findings, index_of, put, query, refused, rules
from tests.support.program import DOWSER, ROOT, offline_environment, run


@pytest.fixture
def listed(tmp_path):
    """Options for one listed query that needs K(a, t)."""
    (tmp_path / "queries.gql").write_text("# cron\nSELECT * FROM K WHERE a = 'x' ORDER BY t;\n")
    return "--queries", "queries.gql"


def test_the_search_page_needs_20_indexes_not_124(tmp_path, serve):
    searches = [
        " ".join([*(f"{name}=" for name in names), sort])
        for size in range(5, 0, -1)
        for names in itertools.combinations("abcde", size)
        for sort in ("price", "-price", "-added", "rating")
    ]

    def results(*options):
        server = serve(*options)
        for number in range(6):
            sorts = {"price": number * 5 % 7, "added": number, "rating": 1}
            put(server, "Item", f"i{number}", **dict.fromkeys("abcde", 1), **sorts)
        batches = [query(server, "Item", search)["batch"] for search in searches]
        server.stop()
        return [[found["entity"] for found in batch["entityResults"]] for batch in batches]

    before = results()
    assert len(declared(tmp_path)) == 124

    unchanged = (tmp_path / "index.yaml").read_text()
    shown = run(tmp_path, "suggest", "--minimal")
    assert (tmp_path / "index.yaml").read_text() == unchanged
    assert "merge join" in shown.stderr and "no cheaper set" in shown.stderr
    run(tmp_path, "suggest", "--minimal", "--write")
    assert (tmp_path / "index.yaml").read_text() == shown.stdout
    assert len(declared(tmp_path)) == 20

    assert results("--require-indexes") == before
    assert rules(findings(tmp_path), "error", "warning") == []


def test_what_a_run_did_becomes_findings(tmp_path, serve):
    declare(tmp_path, index_of("K", "x z t"), index_of("Old", "a b"))
    server = serve("--no-index-updates")
    hidden = {"stringValue": "text", "excludeFromIndexes": True}
    inner = {"entityValue": {"properties": {"c": {"integerValue": 1}}}, "excludeFromIndexes": True}
    for t in range(25):
        price = t * 7 % 5 + (0.5 if t % 2 else 0)
        put(
            server,
            "K",
            f"k{t * 7 % 25:02}",
            x=[1, 2],
            z=[1, 2, 3],
            t=t,
            price=price,
            note=hidden,
            m=inner,
            spare=1,
        )
    for words in ("x= z= t", "price", "note=", "m.c=", "a= t"):
        query(server, "K", words)
    query(server, "K", "t", offset=1000)
    live = server.control("GET", "report")["findings"]
    server.stop()

    found = findings(tmp_path)
    assert found == live
    assert [(finding["severity"], finding["rule"]) for finding in found] == [
        ("error", "missing-index"),
        ("warning", "exploding-index"),
        ("warning", "large-offset"),
        ("warning", "mixed-types"),
        ("warning", "unindexed-filter"),
        ("warning", "unindexed-filter"),
        ("note", "sequential-hotspot"),
        ("note", "unused-index"),
    ]
    assert found[1]["fix"]["add"] == [index_of("K", "x t"), index_of("K", "z t")]
    assert found[1]["fix"]["remove"] == [index_of("K", "x z t")]
    assert found[7]["evidence"]["indexes"] == [index_of("Old", "a b")]
    assert found[7]["fix"]["remove"] == []


def test_a_sound_app_gets_no_warning(tmp_path, server):
    put(server, "Task", "a", done=1, tags=["x", "y"], due=None)
    put(server, "Task", "b", done=0, tags=["x"], due=5)
    for words in ("done= -due", "tags= due", "due>"):
        query(server, "Task", words, offset=20)
    server.stop()
    assert run(tmp_path, "check", "--fail-on", "warning").stdout == "No findings.\n"


def test_logs_of_shards_merge(tmp_path, serve):
    declare(tmp_path, *(index_of("K", f"{name} t") for name in "abc"))
    for name in "ab":
        server = serve("--shape-log", f"{name}.jsonl")
        query(server, "K", f"{name}= t")
        server.stop()
    logs = ("--shape-log", "a.jsonl", "--shape-log", "b.jsonl")
    assert run(tmp_path, "suggest", "--prune", "--write").returncode == 2
    assert run(tmp_path, "check", "--shape-log", "c.jsonl").returncode == 2
    assert "rests on 2 runs" in run(tmp_path, "suggest", "--prune", "--write", *logs).stderr
    assert declared(tmp_path) == [index_of("K", "a t"), index_of("K", "b t")]


def test_listed_queries_alone_are_no_ground_for_pruning(tmp_path, listed):
    assert run(tmp_path, "suggest", "--prune", *listed).returncode == 2


def test_exit_status_follows_fail_on(tmp_path, listed):
    def statuses():
        levels = ("error", "warning", "never")
        return [run(tmp_path, "check", *listed, "--fail-on", level).returncode for level in levels]

    assert statuses() == [1, 1, 0]
    declare(tmp_path, index_of("K", "a t"), index_of("K", "a t"))
    assert statuses() == [0, 1, 0]
    (tmp_path / "queries.gql").write_text("\nSELECT FROM\n")
    assert statuses() == [2, 2, 2]
    assert "queries.gql:2: " in run(tmp_path, "check", *listed).stderr


def test_a_baseline_leaves_only_new_findings(tmp_path, listed):
    options = (*listed, "--baseline", "known.json")
    assert run(tmp_path, "check", *options).returncode == 2
    assert run(tmp_path, "check", *options, "--update-baseline").returncode == 0
    assert (tmp_path / "known.json").read_text() == run(
        tmp_path, "check", *listed, "--format", "json"
    ).stdout
    with (tmp_path / "queries.gql").open("a") as queries:
        queries.write("SELECT * FROM K WHERE b = @1 ORDER BY t\n")
    assert [finding["fix"]["add"] for finding in findings(tmp_path, *options)] == [
        [index_of("K", "b t")]
    ]
    assert run(tmp_path, "check", *options).returncode == 1


def test_a_baseline_of_release_0_1_0_still_matches(tmp_path):
    shutil.copytree(ROOT / "tests" / "data" / "baseline-0.1.0", tmp_path, dirs_exist_ok=True)
    assert rules(findings(tmp_path, "--queries", "queries.gql")) == [
        "missing-index",
        "redundant-index",
        "undeployable-file",
        "unused-index",
    ]
    assert findings(tmp_path, "--queries", "queries.gql", "--baseline", "baseline.json") == []


def test_productions_own_errors_are_evidence(tmp_path, serve):
    answer = query(serve("--require-indexes", "--shape-log", "elsewhere.jsonl"), "K", "y= -t")
    assert refused(answer)
    (tmp_path / "app.log").write_text("starting\n" + json.dumps(answer) + "\n")
    assert rules(findings(tmp_path, "--from-errors", "app.log")) == ["missing-index"]
    run(tmp_path, "suggest", "--write", "--from-errors", "app.log")
    assert declared(tmp_path) == [index_of("K", "y -t")]


def test_sarif_points_at_the_line(tmp_path):
    (tmp_path / "my indexes.yaml").write_text(
        "indexes:\n- kind: K\n  properties:\n  - name: Y\n  - name: t\n"
    )
    report = json.loads(
        run(tmp_path, "check", "--format", "sarif", "--index-file", "my indexes.yaml").stdout
    )
    (result,) = report["runs"][0]["results"]
    rule = report["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], result["ruleId"], result["level"]) == ("undeployable-file",) * 2 + (
        "error",
    )
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20indexes.yaml"},
        "region": {"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 12},
    }


def test_colour_is_for_terminals(tmp_path, listed):
    assert "\x1b" not in run(tmp_path, "check", *listed).stdout
    screen, terminal = pty.openpty()
    environment = offline_environment(TERM="xterm", NO_COLOR="")
    subprocess.run(
        [DOWSER, "check", *listed],
        cwd=tmp_path,
        env=environment,
        stdout=terminal,
        stderr=subprocess.DEVNULL,
    )
    assert b"\x1b[1;31merror" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_suggest_converts(tmp_path, listed):
    declare(tmp_path, index_of("L", "b -c"))
    (tmp_path / "out.xml").write_text(run(tmp_path, "suggest", *listed, "--format", "xml").stdout)
    assert declared(tmp_path, "--index-file", "out.xml") == [
        index_of("L", "b -c"),
        index_of("K", "a t"),
    ]
    terraform = run(tmp_path, "suggest", *listed, "--format", "terraform").stdout
    assert terraform.count('resource "google_firestore_index"') == 2


def test_explain(tmp_path):
    declare(tmp_path, index_of("K", "a -t"), index_of("K", "b -t"))
    merged = run(tmp_path, "explain", "SELECT * FROM K WHERE a = 1 AND b = @b ORDER BY t DESC")
    assert "merge join of K(a, -t) (index.yaml:2) and K(b, -t) (index.yaml:9)" in merged.stdout
    assert "built-in" in run(tmp_path, "explain", "SELECT * FROM K WHERE a > 1").stdout
    gql = "SELECT * FROM K WHERE c IN ARRAY(1, 2) ORDER BY t"
    answer = json.loads(run(tmp_path, "explain", "--format", "json", gql).stdout)
    assert (answer["verdict"], answer["inferred"]) == ("unserved", True)
    assert answer["missing"] == [index_of("K", "c t")]
    assert run(tmp_path, "explain", "SELECT").returncode == 2


def test_the_command_line_beats_the_environment_which_beats_dowser_yaml(tmp_path):
    inner = tmp_path / "a" / "b"
    inner.mkdir(parents=True)
    for file in (tmp_path / "config.yaml", inner / "variable.yaml", inner / "option.yaml"):
        file.write_text(f"indexes:\n- kind: {file.stem}\n")
    (tmp_path / "dowser.yaml").write_text(
        "index-file: config.yaml\nport: 1\nindexes:\n  format: json\n"
    )

    def kind(*options, **environment):
        return json.loads(run(inner, "indexes", *options, **environment).stdout)[0]["kind"]

    assert kind() == "config"
    assert kind(DOWSER_INDEX_FILE="variable.yaml") == "variable"
    assert kind("--index-file", "option.yaml", DOWSER_INDEX_FILE="variable.yaml") == "option"


def test_the_stronger_source_wins_where_options_overlap(tmp_path):
    (tmp_path / "dowser.yaml").write_text("host-port: 127.0.0.1:1111\n")
    assert ":1111" in run(tmp_path, "env").stdout
    assert ":2222" in run(tmp_path, "env", DOWSER_PORT="2222").stdout
    assert ":3333" in run(tmp_path, "env", "--port", "3333").stdout
    assert (
        ":3333" in run(tmp_path, "env", "--host-port", "127.0.0.1:3333", DOWSER_PORT="2222").stdout
    )


def test_flags_come_from_dowser_yaml_and_the_environment(tmp_path, serve, listed):
    (tmp_path / "dowser.yaml").write_text("require-indexes: yes\nsuggest:\n  write: yes\n")
    assert refused(query(serve(), "K", "a= t"))
    run(tmp_path, "suggest", *listed, DOWSER_WRITE="false")
    assert declared(tmp_path) == []
    run(tmp_path, "suggest", *listed)
    assert declared(tmp_path) == [index_of("K", "a t")]


def test_dowser_yaml_silences_and_sets_the_quota(tmp_path, listed):
    declare(tmp_path, index_of("L", "a b"))
    (tmp_path / "dowser.yaml").write_text(
        "index-quota: 1\nsilence:\n- {rule: missing-index, subject: K, reason: later}\n"
        "- rule: unused-index\n"
    )
    assert rules(findings(tmp_path, *listed)) == ["index-quota"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nindex_fiel: x", "dowser.yaml:2: unknown setting `index_fiel`"),
        ("check:\n  port: 1", "dowser.yaml:2: unknown setting `port` under `check`"),
        ("fail-on: sometimes", "dowser.yaml:1: --fail-on"),
        ("silence:\n- rule: nonsense", "dowser.yaml:2: there is no rule `nonsense`"),
        ("thresholds:\n  large-offset: many", "dowser.yaml:2: `large-offset` must be"),
    ],
)
def test_a_mistake_in_dowser_yaml_is_named(tmp_path, text, message):
    (tmp_path / "dowser.yaml").write_text(text)
    result = run(tmp_path, "check")
    assert result.returncode == 2
    assert message in result.stderr
