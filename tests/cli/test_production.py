"""`--production`, `production-script` and `--from-errors`."""

import gzip
import html
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, quote_plus

import pytest
import yaml

from tests.support.program import run

SECRET = "secret@example.com"


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days, hours=1)).isoformat()


def declare(folder, *firsts):
    indexes = [
        {"kind": "K", "properties": [{"name": name}, {"name": "t", "direction": "desc"}]}
        for name in firsts
    ]
    (folder / "index.yaml").write_text(yaml.safe_dump({"indexes": indexes}))


def listed(first, state="READY", database="(default)"):
    return {
        "name": f"projects/p/databases/{database}/collectionGroups/K/indexes/id-{first}",
        "apiScope": "DATASTORE_MODE_API",
        "queryScope": "COLLECTION_GROUP",
        "fields": [
            {"fieldPath": first, "order": "ASCENDING"},
            {"fieldPath": "t", "order": "DESCENDING"},
            {"fieldPath": "__name__", "order": "ASCENDING"},
        ],
        "state": state,
    }


def statistics(kind, *rows):
    def entity(tracked, used, **texts):
        properties = {name: {"stringValue": text} for name, text in texts.items()} | {
            "bytes": {"integerValue": str(10 << 30)},
            "timestamp": {"timestampValue": ago(2)},
            "stat_tracked_since_time": {"timestampValue": ago(tracked + 2.1)},
            "last_known_usage_timestamp": {"timestampValue": ago(used)}
            if used
            else {"nullValue": None},
        }
        return {
            "entity": {"key": {"path": [{"kind": kind, "name": "n"}]}, "properties": properties}
        }

    return {"batch": {"entityResults": [entity(**row) for row in rows]}}


def usage(**days):
    rows = [
        {"alphanumeric_id": f"id-{name}", "tracked": tracked, "used": used}
        for name, (tracked, used) in days.items()
    ]
    return statistics("__Stat_Kind_CompositeIndex__", *rows)


def export(folder, **files):
    (folder / "prod").mkdir(exist_ok=True)
    for name, content in files.items():
        data = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (folder / "prod" / name).write_bytes(data.encode() if isinstance(data, str) else data)


def check(folder, *firsts):
    """The findings, where the app has a query on each of these properties."""
    lines = [f"SELECT * FROM K WHERE {name} = @1 ORDER BY t DESC\n" for name in firsts]
    (folder / "q.gql").write_text("".join(lines))
    result = run(folder, "check", "--production", "prod", "--queries", "q.gql", "--format", "json")
    assert result.returncode in (0, 1), result.stderr
    assert SECRET not in result.stdout + result.stderr
    return json.loads(result.stdout)["findings"]


def verdicts(findings):
    return {
        (one["rule"], one["severity"], one["message"].partition("K(")[2][0]) for one in findings
    }


def test_a_needed_index_must_be_ready(tmp_path):
    declare(tmp_path, *"abcde")
    export(
        tmp_path,
        list=[listed("a"), listed("b", "CREATING"), listed("c", "NEEDS_REPAIR"), listed("x")],
    )
    findings = check(tmp_path, *"abcd")
    assert {one for one in verdicts(findings) if one[0] != "unused-index"} == {
        *[("not-deployed", "error", name) for name in "bcd"],
        ("not-deployed", "warning", "e"),
        ("not-declared", "warning", "x"),
    }
    errors = [one for one in findings if one["severity"] == "error"]
    assert [bool(one["fix"]["commands"]) for one in errors] == [False, False, True]
    assert all("prod/list" in json.dumps(one["evidence"]["rests_on"]) for one in errors)


OLD_LISTING = {
    "indexId": "id-y",
    "kind": "K",
    "ancestor": "NONE",
    "properties": [
        {"name": "y", "direction": "ASCENDING"},
        {"name": "t", "direction": "DESCENDING"},
    ],
    "state": "READY",
}
RESOURCE = {
    "type": "google_firestore_index",
    "values": {
        "collection": "K",
        "database": "(default)",
        "api_scope": "DATASTORE_MODE_API",
        "fields": [
            {"field_path": "y", "order": "ASCENDING", "vector_config": []},
            {"field_path": "t", "order": "DESCENDING"},
        ],
    },
}


@pytest.mark.parametrize(
    "content",
    [
        [OLD_LISTING],
        "---\n" + yaml.safe_dump(OLD_LISTING).replace("'y'", "y"),
        "\ufeff" + json.dumps([listed("y")], indent=4).replace("\n", "\r\n"),
        gzip.compress(json.dumps(listed("y")).encode()),
        {
            "format_version": "1.0",
            "values": {"root_module": {"child_modules": [{"resources": [RESOURCE]}]}},
        },
    ],
    ids=range(5),
)
def test_each_listing_is_read(tmp_path, content):
    declare(tmp_path, "y", "z")
    export(tmp_path, list=content)
    findings = [one for one in check(tmp_path, "y", "z") if one["rule"].startswith("not-")]
    assert verdicts(findings) == {("not-deployed", "error", "z")}


def test_usage_decides_what_may_go(tmp_path):
    declare(tmp_path, *"abcde")
    figures = usage(a=(200, None), b=(200, 150), c=(200, None), d=(10, None), e=(900, 500))
    export(tmp_path, list=[listed(name) for name in "abcdex"], stats=figures)
    findings = [one for one in check(tmp_path, "a") if one["rule"] == "unused-index"]
    assert verdicts(findings) == {
        ("unused-index", "warning", "c"),
        ("unused-index", "note", "d"),
        ("unused-index", "warning", "e"),
    }
    assert findings[0]["evidence"]["cost"] == "10.0 GiB, about $1.80 a month"
    # Nothing is left to create or wait for, and a cleanup would delete x too.
    assert findings[0]["fix"]["commands"] == ["gcloud firestore indexes composite delete -- id-c"]
    assert (
        "statistics (prod/stats), 2 days old"
        in run(tmp_path, "check", "--production", "prod").stdout
    )

    export(tmp_path, audit=[audited("a")])
    pruned = yaml.safe_load(run(tmp_path, "suggest", "--prune", "--production", "prod").stdout)
    assert [index["properties"][0]["name"] for index in pruned["indexes"]] == ["a", "b", "d"]


def test_only_an_idle_built_in_index_may_be_excluded(tmp_path):
    declare(tmp_path, "a")
    rows = [
        {"kind_name": "K", "property_name": name, "value_mode": mode, "tracked": 200, "used": used}
        for name, mode, used in [
            ("a", "x", None),
            ("b", "x", None),
            ("b", "y", 5),
            ("c", "x", None),
        ]
    ]
    export(tmp_path, stats=statistics("__Stat_Kind_BuiltinIndex__", *rows))
    assert [one["evidence"]["properties"] for one in check(tmp_path, "a")] == [["c"]]


def audited(name):
    equality = {"property": {"name": name}, "op": "EQUAL", "value": {"stringValue": SECRET}}
    query = {
        "kind": [{"name": "K"}],
        "filter": {"propertyFilter": equality},
        "order": [{"property": {"name": "t"}, "direction": "DESCENDING"}],
        "limit": 5,
    }
    payload = {
        "methodName": "google.datastore.v1.Datastore.RunQuery",
        "request": {"projectId": "p", "query": query},
    }
    return {"protoPayload": payload, "timestamp": ago(3)}


def test_audited_queries_count_and_the_rest_is_reported(tmp_path):
    declare(tmp_path, "a")
    bare = {"protoPayload": {"methodName": "google.datastore.v1.Datastore.RunQuery"}}
    export(tmp_path, log="\n".join(map(json.dumps, [audited("a"), audited("b"), bare, bare])))
    assert verdicts(check(tmp_path)) == {("missing-index", "error", "b")}
    assert "2 of its log entries hold no" in run(tmp_path, "check", "--production", "prod").stderr


def key(*names):
    return [{"AttributeName": name, "KeyType": "HASH"} for name in names]


DESCRIBED = {
    "Table": {
        "TableName": "orders",
        "KeySchema": key("id"),
        "ItemCount": 5_000_000,
        "TableSizeBytes": 5 << 30,
        "GlobalSecondaryIndexes": [
            {"IndexName": name, "KeySchema": key(name), "Projection": {"ProjectionType": "ALL"}}
            for name in ["trailed", "metered", "idle"]
        ],
    }
}
WRITE_ORDERS = """
import boto3
client = boto3.client("dynamodb")
names = ["id", "trailed", "metered", "idle"]
table = {**%r, "TableName": "test-table", "BillingMode": "PAY_PER_REQUEST"}
del table["ItemCount"], table["TableSizeBytes"]
defined = [{"AttributeName": name, "AttributeType": "S"} for name in names]
client.create_table(**table, AttributeDefinitions=defined)
for number in range(25):
    client.put_item(TableName="test-table", Item=dict.fromkeys(names, {"S": str(number)}))
"""


def test_an_index_that_production_reads_is_in_use(tmp_path):
    run(tmp_path, "exec", "--", sys.executable, "-c", WRITE_ORDERS % DESCRIBED["Table"])
    request = {
        "tableName": "orders",
        "indexName": "trailed",
        "keyConditionExpression": "#a = :v",
        "expressionAttributeNames": {"#a": "trailed"},
        "key": {"trailed": SECRET},
    }
    event = {
        "eventSource": "dynamodb.amazonaws.com",
        "eventName": "Query",
        "eventTime": ago(1),
        "requestParameters": request,
    }
    metric = {"Label": "dowser read 30 orders metered", "Values": [5.5], "StatusCode": "Complete"}
    trail = gzip.compress(json.dumps({"Records": [event, {"eventSource": "s3"}]}).encode())
    export(tmp_path, table=DESCRIBED, trail=trail, metrics={"MetricDataResults": [metric]})
    (unused,) = [one for one in check(tmp_path) if one["rule"] == "unused-index"]
    assert (unused["subject"], unused["evidence"]["index"]) == ("test-table", "idle")
    assert len(unused["evidence"]["rests_on"]) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("[]", "it is empty"),
        (f"NAME  {SECRET}\n", "neither JSON nor"),
        ({"other": SECRET}, "no export that Dowser knows"),
        ({"error": {"message": SECRET}}, "the export failed"),
        (json.dumps([listed("a")] * 2)[:-20], "cut short"),
        ("[" * 100_000, "too deep"),
        (gzip.compress(json.dumps([listed("a")]).encode())[:-4], "cannot be read"),
        ([listed("a") | {"apiScope": "ANY_API"}], "Firestore's own"),
        (usage(a=(100, None)), "also needs the list"),
        ({"Records": [{"eventSource": "s3"}]}, "are not about DynamoDB items"),
    ],
    ids=range(11),
)
def test_a_file_that_tells_nothing_is_exit_2(tmp_path, content, cause):
    declare(tmp_path, "a")
    export(tmp_path, file=content)
    result = run(tmp_path, "check", "--production", "prod")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert SECRET not in result.stderr


def test_an_export_may_be_utf16(tmp_path):
    declare(tmp_path, "a", "b")
    export(tmp_path, file=json.dumps([listed("a")]).encode("utf-16"))
    assert "not-deployed" in [one["rule"] for one in check(tmp_path)]


STAND_IN = """#!%s
import json, sys
words, answers = sys.argv, %r
if "curl" in words[0]:
    query = json.loads(words[words.index("-d") + 1])["query"]
    pages = answers["pages"] if "Composite" in query["kind"][0]["name"] else {"": {"batch": {}}}
    print(json.dumps(pages[query["startCursor"]], indent=2))
elif "get-metric-data" in words:
    label = json.loads(words[-1])[0]["Label"]
    print(json.dumps({"MetricDataResults": [{"Label": label, "StatusCode": "Complete"}]}))
else:
    print(answers[next(word for word in words if word in answers)])
"""


def test_what_the_script_exports_is_read(tmp_path):
    first = usage(a=(200, 1))
    first["batch"] |= {"moreResults": "NOT_FINISHED", "endCursor": "Ab+/="}
    answers = {
        "pages": {"": first, "Ab+/=": usage(b=(200, None))},
        "composite": json.dumps([listed("a"), listed("b")]),
        "print-access-token": "token",
        "logging": "[]",
        "text": "trailed\tmetered",
        "json": json.dumps(DESCRIBED),
    }
    for name in "gcloud", "curl", "aws":
        (tmp_path / name).write_text(STAND_IN % (sys.executable, answers))
        (tmp_path / name).chmod(0o755)
    options = ["--project", "it's", "--table", "orders", "--audit-log", "--folder", "prod"]
    script = run(tmp_path, "production-script", *options).stdout
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    subprocess.run(["shellcheck", "-"], input=script, text=True, check=True)
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=path, check=True)
    declare(tmp_path, "a", "b")
    findings = [
        one
        for one in check(tmp_path, "z")
        if one["rule"] == "unused-index" and one["api"] == "datastore"
    ]
    assert verdicts(findings) == {("unused-index", "warning", "b")}


IN_YAML = """no matching index found. recommended index is:
- kind: K
  ancestor: yes
  properties:
  - name: é
    direction: desc
  - name: b"""
IN_XML = """DatastoreNeedIndexException: no matching index found.
The suggested index for this query is:
    <datastore-index kind="K" ancestor="true" source="manual">
        <property name="é" direction="desc"/>
        <property name="b" direction="asc"/>
    </datastore-index>"""
VIEWERS = [
    lambda text: f"{text}\n\tat com.example.App.run(App.java:1)\n",
    lambda text: json.dumps({"m": json.dumps({"m": text}).replace("<", "\\u003c")}),
    lambda text: (
        "<pre>" + html.escape(text).replace("\n", "<br/>").replace(" ", "&nbsp;") + "</pre>"
    ),
    lambda text: '1,"' + text.replace('"', '""') + '",2',
    lambda text: " ".join(text.split()) + " at com.example.App",
    lambda text: text.replace("\n", "#012") + "</td></tr>",
    lambda text: "\n".join(f"\x1b[31m{line}\x1b[0m" for line in text.splitlines()),
    lambda text: text.replace("name: ", "name:\n").replace("index found", "index\nfound"),
    lambda text: repr(text.encode()),
    lambda text: f"```{text}```",
    quote,
    quote_plus,
]


@pytest.mark.parametrize("message", [IN_YAML, IN_XML], ids=["yaml", "xml"])
@pytest.mark.parametrize("shown", VIEWERS, ids=range(len(VIEWERS)))
def test_a_refusal_is_read_however_it_was_escaped(tmp_path, message, shown):
    (tmp_path / "log").write_text(shown(message))
    assert (
        "for want of K(ancestor, -é, b) [" in run(tmp_path, "check", "--from-errors", "log").stdout
    )


def test_a_percent_sign_in_a_plain_refusal_stays(tmp_path):
    index = "- kind: K\n  properties:\n  - name: a%20b\n  - name: c\n"
    (tmp_path / "log").write_text(f"no matching index found. recommended index is:\n{index}")
    assert "a%20b" in run(tmp_path, "check", "--from-errors", "log").stdout


def test_refusals_that_name_no_index_are_exit_2(tmp_path):
    declare(tmp_path, "a")
    (tmp_path / "log").write_text("412 no matching index found.\n")
    result = run(tmp_path, "check", "--from-errors", "log")
    assert (result.returncode, result.stdout) == (2, "")


def test_dowsers_own_statistics_count_composite_indexes(serve, tmp_path):
    declare(tmp_path, "a", "b")
    server = serve()
    one, two = (
        {"integerValue": 1},
        {"arrayValue": {"values": [{"integerValue": n} for n in (1, 2)]}},
    )
    entity = {"key": {"path": [{"kind": "K"}]}, "properties": {"a": one, "b": two, "t": one}}
    server.datastore("commit", {"mode": "NON_TRANSACTIONAL", "mutations": [{"insert": entity}] * 3})

    def select(text):
        answer = server.datastore(
            "runQuery",
            {"gqlQuery": {"queryString": f"SELECT * FROM {text}", "allowLiterals": True}},
        )
        return [result["entity"]["properties"] for result in answer["batch"]["entityResults"]]

    select("K WHERE a = 1 ORDER BY t DESC")
    indexes = select("__Stat_Kind_CompositeIndex__ ORDER BY `count`")
    used = [
        (one["count"]["integerValue"], "timestampValue" in one["last_known_usage_timestamp"])
        for one in indexes
    ]
    assert used == [("3", True), ("6", False)]
    assert select("__Stat_Total__")[0]["composite_index_count"] == {"integerValue": "9"}
