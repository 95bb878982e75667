import json
import random
from collections import Counter
from pathlib import Path

import pytest

from tests.support import sample_data as sample
from tests.support.program import run_node_tests


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=lambda file: file.name
)
def test_in_chromium(file):
    run_node_tests(file)


def test_the_page_is_under_a_strict_policy(server):
    response, _ = server.request("GET", "/_dowser/")
    policy = response.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_only_a_browser_is_sent_to_the_console(server):
    java = {"Accept": "text/html, image/gif, */*; q=.2", "User-Agent": "Java/17"}
    assert server.request("GET", "/", headers=java)[0].status == 200
    browser, _ = server.request("GET", "/", headers=java | {"User-Agent": "Mozilla/5.0"})
    assert (browser.status, browser.getheader("Location")) == (302, "/_dowser/")


@pytest.mark.parametrize(
    ("method", "call", "body", "status"),
    [
        ("GET", "explain", "", 400),
        ("GET", "explain?gql=SELECT", "", 400),
        ("GET", "explain?gql=%ff", "", 400),
        ("GET", "explain?partiql=SELECT+*+FROM+absent", "", 404),
        ("GET", "spread?table=%24tables", "", 404),
        ("POST", "entries", "[", 400),
        ("POST", "entries", "{}", 400),
        ("POST", "entries", '{"partitionId":{"projectId":"p"},"path":[{"kind":"A"}]}', 400),
        ("POST", "entries", '{"partitionId":{"projectId":"p"},"path":[{"kind":"A","id":1}]}', 404),
        ("POST", "suggestion", "[]", 400),
        ("POST", "suggestion", '{"after":7}', 400),
        ("POST", "suggestion", '{"before":"a","after":"b"}', 409),
    ],
)
def test_bad_calls_are_refused(server, method, call, body, status):
    response, answer = server.request(method, f"/_dowser/api/{call}", body.encode())
    assert response.status == status
    assert json.loads(answer)["error"]["message"]
    assert not (server.folder / "index.yaml").exists()


def test_apply_writes_only_what_was_seen(serve):
    server = serve("--require-indexes")
    file = server.folder / "index.yaml"

    def suggestion_after(query):
        server.datastore("runQuery", {"gqlQuery": {"queryString": query}})
        return server.request("GET", "/_dowser/api/suggestion")[1]

    def apply(suggestion, **headers):
        return server.request("POST", "/_dowser/api/suggestion", suggestion, headers)[0].status

    first = suggestion_after("SELECT * FROM A ORDER BY x, y")
    second = suggestion_after("SELECT * FROM B ORDER BY x, y")
    assert apply(first) == 409
    assert apply(second, Origin="http://localhost:3000") == 403
    assert not file.exists()
    assert apply(second) == 200
    assert file.read_text() == json.loads(second)["after"]


def test_a_hot_key_shows_among_more_keys_than_are_counted(server):
    sample.dynamodb(server, "CreateTable", **sample.TABLE)
    for batch in range(200):
        keys = [-1, *range(24 * batch, 24 * batch + 24)]
        puts = [{"PutRequest": {"Item": {"id": {"N": str(key)}}}} for key in keys]
        sample.dynamodb(server, "BatchWriteItem", RequestItems={"things": puts})

    spread = server.control("GET", "spread?table=things")
    assert (spread["keys"], spread["writes"]["total"]) == (4801, 5000)
    hottest = spread["writes"]["top"][0]
    assert hottest["key"] == ["-1"]
    assert 200 - 5000 / 1024 <= hottest["count"] <= 200


@pytest.mark.parametrize("key_type", ["S", "N"])
def test_the_spread_tells_apart_keys_that_begin_alike(server, key_type):
    schema = [
        {"AttributeName": "pk", "KeyType": "HASH"},
        {"AttributeName": "sk", "KeyType": "RANGE"},
    ]
    types = [{"AttributeName": name, "AttributeType": key_type} for name in ("pk", "sk")]
    table = {"KeySchema": schema, "AttributeDefinitions": types}
    sample.dynamodb(server, "CreateTable", **(sample.TABLE | table))
    keys = random.Random(1).choices(["1", "10", "11", "101", "1.1", "-1", "-11"], k=60)
    for number, key in enumerate(keys):
        item = {"pk": {key_type: key}, "sk": {key_type: str(number)}}
        sample.dynamodb(server, "PutItem", TableName="things", Item=item)

    top = server.control("GET", "spread?table=things")["items"]["top"]
    assert {entry["key"][0]: entry["count"] for entry in top} == Counter(keys)


def test_the_spread_of_an_index_leaves_out_items_without_its_whole_key(server):
    schema = [
        {"AttributeName": "shop", "KeyType": "HASH"},
        {"AttributeName": "day", "KeyType": "RANGE"},
    ]
    types = [{"AttributeName": name, "AttributeType": "S"} for name in ("shop", "day")]
    index = {"IndexName": "by-shop", "KeySchema": schema, "Projection": {"ProjectionType": "ALL"}}
    table = {
        "AttributeDefinitions": sample.TABLE["AttributeDefinitions"] + types,
        "GlobalSecondaryIndexes": [index],
    }
    sample.dynamodb(server, "CreateTable", **(sample.TABLE | table))
    chance, expected = random.Random(1), Counter()
    for number in range(100):
        key = {
            name: {"S": chance.choice("abc")} for name in ("shop", "day") if chance.random() < 0.7
        }
        sample.dynamodb(
            server, "PutItem", TableName="things", Item={"id": {"N": str(number)}} | key
        )
        if len(key) == 2:
            expected[key["shop"]["S"]] += 1

    spread = server.control("GET", "spread?table=things&index=by-shop")
    for counted in (spread["items"], spread["writes"]):
        assert {entry["key"][0]: entry["count"] for entry in counted["top"]} == expected
