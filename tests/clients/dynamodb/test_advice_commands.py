"""DynamoDB advice through `check` and `suggest`, and what the log keeps."""

import json
import shutil
from pathlib import Path

import boto3
import pytest
import yaml
from boto3.dynamodb.conditions import Attr, Key

from tests.support import advice
from tests.support.dynamodb_advice import App, index
from tests.support.program import run

ODD_NAME = 'e "${mail}": #\'x'
FIXTURE = Path(__file__).with_name("shapes_version_1.jsonl")


def work(server):
    """Lacks one index, and has one that is too wide and one that is not read."""
    app = App(server, "id", index("by-topic", "topic"), index("by-title", "title"))
    for n in range(40):
        secret = {ODD_NAME: f"secret{n}", "map": {"secret": "s" * 2000}}
        app.put(id=f"secret{n}", topic=f"secret{n % 5}", title=f"secret{n}", **secret)
    for n in range(20):
        app.call(
            "scan",
            FilterExpression=":v = #n",
            ExpressionAttributeNames={"#n": ODD_NAME},
            ExpressionAttributeValues={":v": f"secret{n}"},
        )
        app.query(Key("topic").eq("secret1"), IndexName="by-topic", ProjectionExpression="title")
    return app


@pytest.fixture
def logged(tmp_path):
    (tmp_path / ".dowser").mkdir()
    shutil.copy(FIXTURE, tmp_path / ".dowser" / "shapes.jsonl")
    return tmp_path


def test_check_agrees_with_the_report_and_the_log_holds_no_value(server):
    findings = work(server).findings()
    server.stop()
    checked = run(server.folder, "check", "--format", "json", "--fail-on", "warning")
    assert (checked.returncode, json.loads(checked.stdout)["findings"]) == (1, findings)
    assert [f["rule"] for f in findings] == ["needs-index", "wide-projection", "unused-index"]
    assert "secret" not in (server.folder / ".dowser" / "shapes.jsonl").read_text()


def test_a_log_of_version_1_gives_its_findings(logged):
    findings = advice.findings(logged)
    assert sorted(f["rule"] for f in findings if f["subject"] != "things") == [
        "hot-partition",
        "mutable-key",
        "read-index-then-write",
    ]
    [needed] = (finding for finding in findings if finding["rule"] == "needs-index")
    assert needed["evidence"]["after"]["write_units"] == 120


def actions(folder, *options):
    requests = json.loads(run(folder, "suggest", *options).stdout)
    updates = (request["GlobalSecondaryIndexUpdates"][0] for request in requests)
    return [f"{verb} {body['IndexName']}" for update in updates for verb, body in update.items()]


def test_suggest_replaces_and_drops_only_when_asked(logged):
    [added] = actions(logged)
    assert actions(logged, "--prune") == [added, "Delete by-title"]
    assert actions(logged, "--minimal") == [added, "Create by-topic-v2", "Delete by-topic"]
    (logged / "dowser.yaml").write_text("silence: [{rule: needs-index, subject: things}]")
    assert actions(logged) == []
    assert run(logged, "suggest", "--write").returncode == 2


def indexes_of(server):
    table = boto3.client("dynamodb", endpoint_url=server.url).describe_table(TableName="things")
    parts = ("IndexName", "KeySchema", "Projection")
    return sorted([i[part] for part in parts] for i in table["Table"]["GlobalSecondaryIndexes"])


def test_the_merged_template_and_the_requests_make_the_same_table(serve, tmp_path):
    throughput = {"ReadCapacityUnits": 30, "WriteCapacityUnits": 70}
    table = {
        "TableName": "things",
        "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
        "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
        "ProvisionedThroughput": throughput,
    }
    template = {"Resources": {"Stock": {"Type": "AWS::DynamoDB::Table", "Properties": table}}}
    (tmp_path / "template.json").write_text(json.dumps(template))
    server = serve("--tables", "template.json")
    things = boto3.resource("dynamodb", endpoint_url=server.url).Table("things")
    for n in range(30):
        things.put_item(Item={"id": str(n), "code": n, "text": "x" * 3000})
    for n in range(20):
        things.scan(FilterExpression=Attr("code").eq(n))
    (finding,) = server.control("GET", "report")["findings"]
    things.meta.client.update_table(**finding["fix"]["update_table"][0])

    additions = yaml.safe_load(finding["fix"]["cloudformation"])["Resources"]["Stock"]["Properties"]
    assert sorted(additions) == ["AttributeDefinitions", "GlobalSecondaryIndexes"]
    assert additions["GlobalSecondaryIndexes"][0]["ProvisionedThroughput"] == throughput
    for name, entries in additions.items():
        table[name] = table.get(name, []) + entries
    (tmp_path / "template.json").write_text(json.dumps(template))
    assert indexes_of(serve("--tables", "template.json")) == indexes_of(server)
    assert "write_capacity  = 70" in finding["fix"]["terraform"]


def test_a_template_says_what_to_take_out(logged):
    text = run(logged, "suggest", "--prune", "--format", "cloudformation").stdout
    assert "Remove by-title." in text and "definition of the attribute title" in text
    assert "by-topic" not in text


def test_terraform_keeps_names_as_text(logged):
    text = run(logged, "suggest", "--minimal", "--format", "terraform").stdout
    assert 'resource "aws_dynamodb_table" "table_things" {' in text
    assert '    hash_key        = "e \\"$${mail}\\": #\'x"\n' in text
    assert '    non_key_attributes = ["title"]\n' in text
    assert "billing_mode" not in text and '"things"' not in text


def test_a_provisioned_table_gets_a_request_that_works(server):
    throughput = {"ReadCapacityUnits": 1, "WriteCapacityUnits": 1}
    app = App(server, "id", BillingMode="PROVISIONED", ProvisionedThroughput=throughput)
    app.load({"id": str(n), "code": n} for n in range(30))
    app.scan(Attr("code").eq(1))
    finding = app.only("warning needs-index")
    assert "read_capacity" in finding["fix"]["terraform"]
    assert "ProvisionedThroughput" in finding["fix"]["cloudformation"]
    app.client.update_table(**finding["fix"]["update_table"][0])
    assert app.rewritten(finding["fix"]["queries"][0], {"code": 1}) == [{"id": "1", "code": 1}]


def test_prices_are_settings(logged):
    def needed():
        [finding] = (
            finding for finding in advice.findings(logged) if finding["rule"] == "needs-index"
        )
        return finding["severity"], finding["evidence"]["before"]["dollars"]

    severity, dollars = needed()
    settings = "dynamodb: {prices: {read-units: 0.25}}"
    (logged / "dowser.yaml").write_text(settings)
    assert (severity, needed()) == ("warning", ("warning", pytest.approx(2 * dollars, rel=0.001)))


@pytest.mark.parametrize(
    "setting",
    [
        "prices: {read-units: free}",
        "prices: {read-units: nan}",
        "tables: [things]",
        "tables: {things: {types: [Order]}}",
        "tables: {things: {types: {Order: o-*}}}",
        "tables: {things: {type-attribute: [a, b]}}",
        "tables: {things: {rows: 1}}",
        "tables: {things: {reads-per-second: 1}}",
    ],
)
def test_a_bad_setting_is_refused_with_its_line(logged, setting):
    (logged / "dowser.yaml").write_text(f"dynamodb:\n  {setting}\n")
    result = run(logged, "check")
    assert (result.returncode, "dowser.yaml:2: " in result.stderr) == (2, True)


def test_a_damaged_record_is_refused_with_its_line(logged):
    header = FIXTURE.read_text().splitlines()[0]
    record = '{"type":"dynamodb.table","shape":{"table":"t"},"counters":{"last_seen":1}}'
    (logged / "bad.jsonl").write_text(f"{header}\n{record}\n")
    result = run(logged, "check", "--shape-log", "bad.jsonl")
    assert (result.returncode, "bad.jsonl:2: not a valid" in result.stderr) == (2, True)


def test_the_chart_of_access_patterns_in_each_format(server):
    app = App(server, "PK SK", index("GSI1", "GSI1PK GSI1SK"))
    app.put(PK="USER#ann", SK="ORDER#o-17", **{"<b>": "o-17"}, GSI1PK="ORDER#o-17", GSI1SK="ORDER")
    app.query(Key("GSI1PK").eq("ORDER#o-17"), IndexName="GSI1")
    chart = server.control("GET", "patterns")
    server.stop()
    [order] = chart["tables"][0]["types"]
    assert (order["name"], order["keys"][1]["partition"]) == (
        "USER/ORDER",
        [{"attribute": "GSI1PK", "template": "ORDER#{<b>}"}],
    )
    assert [(p["query"], p["units"], p["dollars_per_million"]) for p in order["patterns"]] == [
        ("Query things.GSI1 KEY GSI1PK = ?", 0.5, 0.0625),
        ("PutItem things", 2, 1.25),
    ]
    assert json.loads(run(server.folder, "patterns", "--format", "json").stdout) == chart
    assert "table  PK = USER#{?}   SK = ORDER#{<b>}" in run(server.folder, "patterns").stdout
    page = run(server.folder, "patterns", "--format", "html").stdout
    assert "ORDER#{&lt;b&gt;}" in page and "<b>" not in page


def test_a_chart_needs_a_table(tmp_path):
    result = run(tmp_path, "patterns")
    assert (result.returncode, "no DynamoDB table" in result.stderr) == (2, True)


def test_the_server_takes_stated_types_from_the_settings(serve, tmp_path):
    settings = 'dynamodb: {tables: {"thi*": {types: {Kiln: {id: "k-*"}, Load: {id: "l-*"}}}}}'
    (tmp_path / "dowser.yaml").write_text(settings)
    app = App(serve(), "id")
    app.load({"id": name, "code": name} for name in ("k-1", "k-2", "l-1"))
    app.scan(Attr("code").eq("l-1"))
    assert app.only("warning needs-index")["evidence"]["entity_type"] == "Load"
