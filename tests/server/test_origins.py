"""Who asked: the headers, the control calls, the log and the findings."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.support.advice import findings
from tests.support.program import Server, run

TABLE = {
    "TableName": "notes",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
    "BillingMode": "PAY_PER_REQUEST",
    "GlobalSecondaryIndexes": [
        {
            "IndexName": "again",
            "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
            "Projection": {"ProjectionType": "ALL"},
        }
    ],
}


def headers(test="", source=""):
    return {"X-Dowser-Test": quote(test), "X-Dowser-Source": quote(source)}


def ask(server, kind, test="", source="", project="p", more=""):
    gql = {"queryString": f"SELECT * FROM {kind} ORDER BY a, b{more}", "allowLiterals": True}
    body = json.dumps({"gqlQuery": gql})
    server.request("POST", f"/v1/projects/{project}:runQuery", body, headers(test, source))


def dynamodb(server, operation, request, source=""):
    target = {"X-Amz-Target": f"DynamoDB_20120810.{operation}"}
    body = json.dumps({"TableName": "notes"} | request)
    server.request("POST", "/", body, target | headers("t", source))


def origins(server):
    return {s["subject"]: s["origins"] for s in server.control("GET", "shapes")["shapes"]}


APP = """
from google.cloud import datastore

def newest(client):
    return client.query(kind="Built", order=["a", "b"])

def any_order(client, name):
    return client.query(kind="Vague", order=["a", name.lower()])
"""


@pytest.mark.parametrize("options", [[], ["--require-indexes"]], ids=["writing", "refusing"])
def test_a_query_that_only_a_test_has_needs_no_index(tmp_path, options):
    (tmp_path / "app.py").write_text(APP)
    with Server(tmp_path, *options) as server:
        for kind in ("Own", "Built", "Vague", "Later"):
            ask(server, kind, "test_it", "tests/test_app.py:3")
        ask(server, "Later", "test_it", "app.py:9")
        told = re.findall(r"(?:added|lacks) (\w+)\(a, b\)", server.output())
    assert told == ["Built", "Vague", "Later"]

    (tmp_path / "index.yaml").write_text("indexes:\n")
    assert [f["subject"] for f in findings(tmp_path)] == ["Built", "Later", "Vague"]
    assert "Own" in [f["subject"] for f in findings(tmp_path, "--no-source")]
    assert "Own" not in run(tmp_path, "suggest").stdout


@pytest.mark.second_thread
def test_queries_that_wait_for_one_scan_each_get_their_own_verdict(tmp_path, serve):
    for number in range(100):
        (tmp_path / f"app{number}.py").write_text(APP.replace("Built", f"Built{number}"))
    server = serve()
    built = [f"Built{number}" for number in range(8)]
    kinds = [*built, *(f"Own{number}" for number in range(8))] * 2
    with ThreadPoolExecutor(len(kinds)) as clients:
        list(clients.map(lambda kind: ask(server, kind, "test_it", "tests/test_app.py:3"), kinds))
    assert sorted(re.findall(r"added (\w+)\(a, b\)", server.output())) == built
    assert server.output().count("only a test has the query") == 8
    assert set(origins(server)) == set(kinds)


def test_a_word_in_capitals_is_logged_only_if_the_source_spells_it(tmp_path):
    (tmp_path / "app.py").write_text('def key(n):\n    return f"KILN#{n}"\n')
    (tmp_path / "test_app.py").write_text('TENANT = "ACME"\n')
    key = {
        "KeySchema": [{"AttributeName": "PK", "KeyType": "HASH"}],
        "BillingMode": "PAY_PER_REQUEST",
    }
    key["AttributeDefinitions"] = [{"AttributeName": "PK", "AttributeType": "S"}]
    with Server(tmp_path) as server:
        dynamodb(server, "CreateTable", key)
        for word in ("KILN", "ACME"):
            dynamodb(server, "PutItem", {"Item": {"PK": {"S": f"{word}#17"}}})
    log = (tmp_path / ".dowser" / "shapes.jsonl").read_text()
    assert ("KILN#" in log, "AC...#" in log, "ACME" in log) == (True, True, False)


def test_an_origin_reaches_every_message_and_format(tmp_path):
    test, origin = "tests/a.py::test_<é>", "from app/x y.py:7, in tests/a.py::test_<é>"
    with Server(tmp_path, "--require-indexes") as server:
        ask(server, "K", test, "app/x y.py:7")
        assert origin in server.output()

    def report(form):
        return run(tmp_path, "check", "--format", form).stdout

    assert origin.replace("from", "from:") in report("text")
    assert "test_&lt;é&gt;" in report("html")
    expected = [{"test": test, "file": "app/x y.py", "line": 7}]
    assert json.loads(report("json"))["findings"][0]["origins"] == expected
    place = json.loads(report("sarif"))["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("app/x%20y.py", 7)


def test_a_shape_keeps_a_few_short_origins_and_every_line_first(server):
    for number in range(200):
        ask(server, "K", f"test {number}", "app.py:1")
    ask(server, "K", "\x1b\n" + "é" * 5000, "other.py:2")
    kept = origins(server)["K"]
    assert len(kept) == 8
    (other,) = [origin for origin in kept[:2] if origin["file"] == "other.py"]
    assert other["test"].isprintable() and len(other["test"]) < 300


def test_the_present_test_is_that_of_clients_without_headers(server):
    server.control("POST", "test", test="TestAll")
    server.control("POST", "test", test="TestBilling", project="billing")
    ask(server, "A")
    ask(server, "B", project="billing")
    ask(server, "C", "its own", project="billing")
    server.control("POST", "test", test="")
    ask(server, "D")
    names = {kind: [origin["test"] for origin in found] for kind, found in origins(server).items()}
    assert names == {"A": ["TestAll"], "B": ["TestBilling"], "C": ["its own"], "D": []}


def test_the_log_holds_what_each_test_asked_when_it_last_ran(tmp_path):
    chance, latest, anonymous = random.Random(1), {}, set()
    for _ in range(12):
        with Server(tmp_path, "--no-index-updates") as server:
            for test in chance.sample(["t1", "t2", "t3"], chance.randint(1, 3)):
                latest[test] = set(chance.sample("ABCDEFGH", chance.randint(0, 2)))
                for kind in latest[test]:
                    ask(server, kind, test, "app.py:1")
                if not latest[test]:
                    server.control("POST", "tests-run", tests=f"other\n{test}")
            if chance.random() < 0.2:
                anonymous.add(kind := chance.choice("ABC"))
                ask(server, kind)
        with Server(tmp_path) as server:
            assert set(origins(server)) == anonymous.union(*latest.values())


@pytest.mark.parametrize(
    ("source", "is_apps"),
    [
        ("src/latest_notes.py:3", True),
        ("/home/test/app.js:3", True),
        ("tests/helpers.py:3", False),
        ("src/a.spec.ts:3", False),
    ],
)
def test_a_tests_own_requests_draw_no_advice(server, source, is_apps):
    ask(server, "K", "t", source, more=" OFFSET 5000")
    dynamodb(server, "CreateTable", TABLE)
    dynamodb(server, "Scan", {}, source)
    rules = {finding["rule"] for finding in server.control("GET", "report")["findings"]}
    assert ("large-offset" in rules) == ("notes" in origins(server)) == is_apps


def test_a_dynamodb_finding_stands_at_its_tables_definition(tmp_path):
    (tmp_path / "notes.json").write_text(json.dumps(TABLE))
    with Server(tmp_path, "--tables", "notes.json") as server:
        for number in range(30):
            dynamodb(server, "PutItem", {"Item": {"id": {"S": str(number)}}})
    results = json.loads(run(tmp_path, "check", "--format", "sarif").stdout)["runs"][0]["results"]
    places = {r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in results}
    assert places == {"notes.json"}


def test_each_request_is_logged_without_its_values(serve):
    server = serve("--log-requests")
    ask(server, "K", "t", "app.py:1")
    key = {"path": [{"kind": "K", "name": "secret"}]}
    server.datastore("lookup", {"keys": [key]})
    dynamodb(server, "CreateTable", TABLE)
    item = {"Item": {"id": {"S": "secret"}}, "ConditionExpression": "attribute_exists(id)"}
    dynamodb(server, "PutItem", item, "app.py:2")
    lines = [
        line.removeprefix("dowser: ") for line in server.output().splitlines() if " | " in line
    ]
    assert lines == [
        "app.py:1, in t | RunQuery | SELECT * FROM K ORDER BY a, b | K(a, b) | 1 read | OK",
        "- | Lookup | K | - | 1 read | OK",
        "t | CreateTable | - | - | - | OK",
        "app.py:2, in t | PutItem | PutItem notes IF attribute_exists(id) | - | 1 capacity unit"
        " | ConditionalCheckFailedException",
    ]
