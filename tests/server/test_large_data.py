"""The first read of a large kind or table through an index, which another thread builds."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import sample_data as sample

pytestmark = pytest.mark.second_thread

COUNT = 12_000
BY_RANK = {
    "IndexName": "by-rank",
    "KeySchema": [{"AttributeName": "rank", "KeyType": "HASH"}],
    "Projection": {"ProjectionType": "ALL"},
}
TABLE = sample.TABLE | {
    "GlobalSecondaryIndexes": [BY_RANK],
    "AttributeDefinitions": [{"AttributeName": n, "AttributeType": "N"} for n in ("id", "rank")],
}


@pytest.fixture
def server(serve, tmp_path):
    records = [TABLE]
    for n in range(1, COUNT + 1):
        properties = {"a": {"integerValue": n % 100}, "b": {"integerValue": -n}}
        records.append({"key": sample.key("K", n), "properties": properties})
        item = {"id": {"N": str(n)}, "rank": {"N": str(n % 100)}}
        records.append({"TableName": "things", "Item": item})
    (tmp_path / "seed.jsonl").write_text("\n".join(map(json.dumps, records)))
    return serve("--seed", "seed.jsonl")


def test_queries_of_a_new_shape_are_right_and_counted_once(server):
    def first_id(a):
        text = f"SELECT __key__ FROM K WHERE a = {a} ORDER BY b LIMIT 1"
        found = server.datastore(
            "runQuery", {"gqlQuery": {"queryString": text, "allowLiterals": True}}
        )
        return int(found["batch"]["entityResults"][0]["entity"]["key"]["path"][0]["id"])

    with ThreadPoolExecutor(8) as clients:
        assert list(clients.map(first_id, range(1, 9))) == [COUNT - 100 + a for a in range(1, 9)]
    assert [shape["count"] for shape in server.control("GET", "shapes")["shapes"]] == [8]


def test_a_read_of_a_new_index_meets_its_fault_once(server):
    server.control("POST", "faults", fault="short-batch", size=3, count=1)

    def count():
        return sample.dynamodb(server, "Scan", TableName="things", IndexName="by-rank")["Count"]

    assert (count(), count()) == (3, COUNT)


def test_a_table_is_described_with_all_its_items(server):
    table = sample.dynamodb(server, "DescribeTable", TableName="things")["Table"]
    assert [part["ItemCount"] for part in (table, *table["GlobalSecondaryIndexes"])] == [COUNT] * 2


def test_the_key_spread_is_counted_while_items_are_written(server):
    def put(number):
        sample.dynamodb(server, "PutItem", TableName="things", Item={"id": {"N": str(number)}})

    with ThreadPoolExecutor(1) as client:
        writing = client.map(put, range(1, 300))
        assert server.control("GET", "spread?table=things")["keys"] == COUNT
        list(writing)
