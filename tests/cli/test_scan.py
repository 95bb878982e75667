"""`dowser scan`, and what the source adds to `check` and `suggest`."""

import json
import subprocess
from pathlib import Path

from tests.support.advice import put, query
from tests.support.program import run

MODEL = """\
from google.cloud import ndb
class Task(ndb.Model):
    owner = ndb.StringProperty()
    tag = ndb.StringProperty()
    due = ndb.DateTimeProperty()
"""
CERTAIN = "Task.query(Task.owner == 1).order(-Task.due).fetch()\n"
OPTIONAL = """\
def page(tag):
    q = Task.query()
    if tag:
        q = q.filter(Task.tag == tag)
    q.order(Task.due).fetch()
"""
UNRESOLVED = "def by(request):\n    Task.query().order(request.order).fetch()\n"


def repository(folder: Path, files: dict[str, str]) -> None:
    subprocess.run(["git", "init", "-q", folder], check=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def index_file(*indexes: str) -> str:
    """Each index is such as "Task owner due"."""
    text = "indexes:\n"
    for kind, *names in map(str.split, indexes):
        text += f"- kind: {kind}\n  properties:\n" + "".join(f"  - name: {n}\n" for n in names)
    return text


def report(folder: Path, *arguments: str):
    done = run(folder, *arguments, "--format", "json")
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def findings(folder: Path, rule: str, *arguments: str):
    return [one for one in report(folder, "check", *arguments)["findings"] if one["rule"] == rule]


def log_queries(serve, *queries: tuple[str, str]) -> None:
    server = serve("--no-index-updates")
    put(server, "Task", "one", owner="me", tag="x", due=1, note="unused")
    for kind, words in queries:
        query(server, kind, words)
    server.stop()


def test_lists_queries_with_their_verdicts(tmp_path):
    source = MODEL + CERTAIN + OPTIONAL + UNRESOLVED
    repository(tmp_path, {"app/tasks.py": source, "index.yaml": index_file("Task tag due")})
    found = report(tmp_path, "scan")
    assert [
        (one["file"], one["line"], one["query"], one["certain"], one["verdict"], one["indexes"])
        for one in found["queries"]
    ] == [
        (
            "app/tasks.py",
            6,
            "SELECT * FROM Task WHERE owner = @1 ORDER BY due DESC",
            True,
            "unserved",
            [],
        ),
        (
            "app/tasks.py",
            8,
            "SELECT * FROM Task [WHERE tag = @1] ORDER BY due",
            False,
            "served",
            report(tmp_path, "indexes"),
        ),
    ]
    assert [(one["line"], one["kind"]) for one in found["unresolved"]] == [(13, "Task")]
    assert "app/tasks.py:6: unserved, for want of Task(owner, -due)" in run(tmp_path, "scan").stdout
    assert run(tmp_path, "scan", "absent").returncode == 2


def test_skips_tests_vendored_code_and_ignored_files(tmp_path):
    skipped = ["tests/a.py", "test_a.py", "a_test.py", "third_party/a.py", "out/a.py", "lib/a.py"]
    files = dict.fromkeys([*skipped, "lib/b/c.py", "lib/own.py"], MODEL + CERTAIN)
    files |= {".gitignore": "out/\n", "lib/A-1.dist-info/RECORD": "b/c.py,sha256=0,1\r\n"}
    repository(tmp_path, files)
    assert [one["file"] for one in report(tmp_path, "scan")["queries"]] == ["lib/own.py"]
    assert [one["file"] for one in report(tmp_path / "out", "scan")["queries"]] == [
        "lib/own.py",
        "out/a.py",
    ]


def test_an_untested_query_is_a_warning_and_only_a_certain_one_is_added(tmp_path):
    repository(tmp_path, {"app.py": MODEL + CERTAIN + OPTIONAL})
    assert [
        (one["severity"], one["file"], one["line"], one["origins"])
        for one in findings(tmp_path, "missing-index")
    ] == [("warning", "app.py", line, [{"file": "app.py", "line": line}]) for line in (6, 8)]
    assert run(tmp_path, "check").returncode == 0
    assert "nothing to check" in run(tmp_path, "check", "--no-source").stderr
    assert run(tmp_path, "suggest", "--write").returncode == 0
    assert run(tmp_path, "indexes").stdout.split(": ")[1:] == ["Task(owner, -due)\n"]


def test_a_logged_query_takes_its_line_and_counts_as_covered(tmp_path, serve):
    repository(tmp_path, {"app.py": MODEL + CERTAIN + OPTIONAL + UNRESOLVED})
    log_queries(serve, ("Task", "owner= -due"))
    missing = findings(tmp_path, "missing-index")
    assert [(one["severity"], one["line"]) for one in missing] == [("error", 6), ("warning", 8)]
    assert report(tmp_path, "scan")["coverage"] == [
        {"kind": "Task", "queries": 2, "run": 1, "unresolved": 1}
    ]


def test_what_the_source_uses_is_not_unused(tmp_path, serve):
    declared = index_file("Task tag due", "Task owner note")
    repository(tmp_path, {"app.py": MODEL + OPTIONAL, "index.yaml": declared})
    log_queries(serve, ("Task", "owner="))
    [unused] = findings(tmp_path, "unused-index")
    assert unused["fix"]["remove"] == report(tmp_path, "indexes")[1:]
    assert run(tmp_path, "suggest", "--minimal", "--prune").stdout == index_file("Task tag due")

    (tmp_path / "index.yaml").write_text("indexes:\n")
    [unqueried] = findings(tmp_path, "unqueried-property")
    assert unqueried["evidence"]["properties"] == ["note"]


def test_pruning_spares_what_an_unresolved_query_might_need(tmp_path, serve):
    any_kind = "def new(model):\n    model.query(Task.tag == 1).order(Task.due).fetch()\n"
    spared = ["Task owner note", "Note tag due"]
    files = {"app.py": MODEL + UNRESOLVED + any_kind, "index.yaml": index_file(*spared, "Note a b")}
    repository(tmp_path, files)
    log_queries(serve, ("Task", "owner="))
    assert run(tmp_path, "suggest", "--prune").stdout == index_file(*spared)
    assert findings(tmp_path, "unqueried-property") == []


def test_pruning_spares_the_indexes_of_a_clause_whose_query_is_unseen(tmp_path, serve):
    source = "from google.appengine.ext import db\nproduct.bugs.order('-count').fetch(7)\n"
    needed = index_file("Bug product count")
    repository(
        tmp_path, {"app.py": source, "index.yaml": index_file("Bug product count", "Bug a b")}
    )
    log_queries(serve, ("Task", "owner="))
    assert run(tmp_path, "suggest", "--prune").stdout == needed


def test_another_apps_kinds_raise_no_alarm(tmp_path):
    other = (MODEL + CERTAIN).replace("Task", "Note")
    repository(
        tmp_path,
        {
            "shop/config/index.yaml": index_file("Task tag due"),
            "shop/app.py": MODEL + CERTAIN,
            "library/tasks.py": MODEL + CERTAIN,
            "blog/index.yaml": "indexes:\n",
            "blog/app.py": MODEL + CERTAIN,
            "wiki/app.py": other,
        },
    )
    alarms = findings(tmp_path / "shop" / "config", "missing-index")
    assert sorted(one["file"] for one in alarms) == ["library/tasks.py", "shop/app.py"]


def test_sarif_has_what_github_needs(tmp_path):
    declared = index_file("Task tag due")
    repository(tmp_path, {"shop/app.py": MODEL + CERTAIN * 2, "shop/index.yaml": declared})

    def sarif():
        return json.loads(run(tmp_path / "shop", "check", "--format", "sarif").stdout)["runs"][0]

    def fingerprints(results):
        return [one["partialFingerprints"]["primaryLocationLineHash"] for one in results]

    before = sarif()
    for rule in before["tool"]["driver"]["rules"]:
        assert all(rule[name]["text"] for name in ("shortDescription", "fullDescription", "help"))
    places = [one["locations"][0]["physicalLocation"] for one in before["results"]]
    assert [one["artifactLocation"]["uri"] for one in places] == [
        "shop/app.py",
        "shop/app.py",
        "shop/index.yaml",
    ]
    whole_line = {"startLine": 6, "startColumn": 1, "endLine": 6, "endColumn": len(CERTAIN)}
    assert places[0]["region"] == whole_line
    assert len(set(fingerprints(before["results"]))) == 3
    (tmp_path / "shop/app.py").write_text("\n\n" + MODEL + CERTAIN * 2)
    assert fingerprints(sarif()["results"]) == fingerprints(before["results"])


def test_a_listed_query_may_have_optional_parts(tmp_path):
    line = "SELECT * FROM T WHERE a = :1 [AND b = :2] [AND c IN (1, 2)] ORDER BY t;\n"
    repository(tmp_path, {"page.gql": line})
    missing = findings(tmp_path, "missing-index", "--queries", "page.gql")
    assert sum(len(one["evidence"]["queries"]) for one in missing) == 4


def test_a_page_with_too_many_forms_is_checked_by_a_sample(tmp_path, serve):
    names = [f"p{number}" for number in range(20)]
    page = "def page(r):\n    q = Task.query()\n"
    page += "".join(f"    if r.{n}: q = q.filter(ndb.GenericProperty('{n}') == 1)\n" for n in names)
    declared = index_file(*(f"Task {name} due" for name in names[1:]))
    source = MODEL + page + "    q.order(Task.due).fetch()\n"
    repository(tmp_path, {"app.py": source, "index.yaml": declared})
    [missing] = findings(tmp_path, "missing-index")
    assert (missing["severity"], missing["line"]) == ("warning", 7)
    assert missing["message"].endswith("for want of Task(p0, due)")
    log_queries(serve, ("Task", "p1= p5= p9= due"))
    assert report(tmp_path, "scan")["coverage"][0]["run"] == 1
