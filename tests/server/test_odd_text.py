"""Text that libraries mishandle, in requests and files."""

import json

import pytest
import yaml

from tests.support import sample_data as sample
from tests.support.program import run

TABLE = {"Type": "AWS::Serverless::SimpleTable", "Properties": {"TableName": "things"}}


def test_half_a_surrogate_pair_leaves_the_log_readable(server, tmp_path):
    sample.fill(server)
    test = {
        "FilterExpression": "attribute_exists(#a)",
        "ExpressionAttributeNames": {"#a": "\udc00"},
    }
    assert sample.dynamodb(server, "Scan", TableName="things", **test)["Count"] == 0
    server.stop()
    assert run(tmp_path, "check").returncode == 0


def test_an_extreme_exponent_is_a_number_like_any_other(server):
    body = b'{"advance_seconds": 0.00000000000001e-2147483639}'
    assert server.request("POST", "/_dowser/api/clock", body)[0].status == 200


def test_the_index_file_stays_yaml_whatever_the_kind(server, tmp_path):
    kind = "a\ufffe\uffff\u2028\x85"
    server.datastore("runQuery", {"gqlQuery": {"queryString": f"SELECT a, b FROM `{kind}`"}})
    assert yaml.safe_load((tmp_path / "index.yaml").read_text())["indexes"][0]["kind"] == kind


def test_an_error_sends_the_terminal_no_escape(tmp_path):
    printed = run(tmp_path, "explain", "SELECT * FROM a `\x1b[31m`").stderr
    assert "\\u001b[31m" in printed


@pytest.mark.parametrize("form", ["json", "sarif"])
def test_a_report_sends_the_terminal_no_escape(tmp_path, form):
    (tmp_path / "index.yaml").write_text("indexes:\n" + '- kind: "a\\u009b\\u007f"\n' * 2)
    printed = run(tmp_path, "check", "--format", form).stdout
    assert json.loads(printed) and "\\u009b" in printed and printed.isascii()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"Description": "\U0001f680", "Resources": {"T": TABLE}}),
        f"Code: |-  # inline\n  // handler\n\n  // more\nResources:\n  T: {json.dumps(TABLE)}\n",
        f"Null: {{NULL: true}}\nUrl:\n  //localhost/x\nResources:\n  T: {json.dumps(TABLE)}\n",
        json.dumps({"Resources": {"T": TABLE}}, separators=(",", "\n: ")),
    ],
)
def test_a_template_may_hold_emoji_and_code(serve, tmp_path, text):
    (tmp_path / "template").write_text(text)
    assert sample.dynamodb(serve("--tables", "template"), "ListTables")["TableNames"] == ["things"]


def test_a_log_that_was_cut_short_can_be_joined_to_another(server, tmp_path):
    server.datastore("runQuery", {"gqlQuery": {"queryString": "SELECT a, b FROM T"}})
    server.stop()
    log = (tmp_path / ".dowser" / "shapes.jsonl").read_text()
    (tmp_path / "joined").write_text(log[:-20] + log)
    assert run(tmp_path, "check", "--shape-log", "joined").returncode == 0
