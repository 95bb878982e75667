import random

import pytest

from tests.support import sample_data as sample


def ranked(name, rank):
    return {"key": sample.key("K", name), "properties": {"rank": {"integerValue": str(rank)}}}


def by_rank(server):
    query = {"gqlQuery": {"queryString": "SELECT __key__ FROM K ORDER BY rank DESC"}}
    results = server.datastore("runQuery", query)["batch"].get("entityResults", [])
    return [int(result["entity"]["key"]["path"][0]["id"]) for result in results]


def test_checkpoints_restore_in_any_order_with_their_indexes(server):
    dice = random.Random(1)
    ranks, saved = {}, {}
    for step in range(400):
        name, action = f"état {dice.randrange(4)}", dice.random()
        path = "checkpoints/" + name.replace("é", "%C3%A9").replace(" ", "%20")
        if action < 0.1:
            assert server.control("PUT", path) == {}
            saved[name] = dict(ranks)
        elif action < 0.25 and name in saved:
            assert server.control("POST", f"{path}/restore") == {}
            ranks = dict(saved[name])
        elif action < 0.28:
            server.request("POST", "/reset")
            server.control("POST", "clock", advance_seconds=4000)
            ranks = {}
        elif action < 0.5:
            assert by_rank(server) == sorted(ranks, key=lambda id: (-ranks[id], id)), step
        else:
            changed = {dice.randrange(1, 90): dice.randrange(50) for _ in range(5)}
            sample.upsert(server, *(ranked(*entry) for entry in changed.items()))
            ranks |= changed
    assert [
        entry["name"] for entry in server.control("GET", "checkpoints")["checkpoints"]
    ] == sorted(saved)


def test_restore_aborts_transactions_and_emits_no_stream_records(server):
    stream = {"StreamEnabled": True, "StreamViewType": "KEYS_ONLY"}
    created = sample.dynamodb(server, "CreateTable", **sample.TABLE, StreamSpecification=stream)
    arn = created["TableDescription"]["LatestStreamArn"]
    sample.fill(server)
    server.control("PUT", "checkpoints/filled")
    sample.dynamodb(server, "DeleteItem", TableName="things", Key={"id": {"N": "2"}})
    transaction = server.datastore("beginTransaction", {})
    server.control("POST", "checkpoints/filled/restore")

    assert sample.holds_the_sample(server)
    assert "no longer valid" in server.datastore("commit", transaction)["error"]["message"]
    [shard] = sample.dynamodb(server, "DescribeStream", StreamArn=arn)["StreamDescription"][
        "Shards"
    ]
    iterator = sample.dynamodb(
        server,
        "GetShardIterator",
        StreamArn=arn,
        ShardId=shard["ShardId"],
        ShardIteratorType="TRIM_HORIZON",
    )
    assert sample.dynamodb(server, "GetRecords", **iterator)["Records"] == []


def test_each_worker_gets_a_private_seeded_project(server):
    sample.fill(server)
    server.control("PUT", "checkpoints/seed")
    for worker in ("one", "two"):
        assert server.control("POST", "checkpoints/seed/restore", project=worker) == {}
    others = server.datastore("beginTransaction", {}, "two")
    sample.upsert(server, {"key": sample.key("K", 1, project="one")}, project="one")
    server.control("POST", "checkpoints/seed/restore", project="one")
    assert sample.stored_entities(server, "one") == sample.entities("one")

    assert server.request("POST", "/reset?project=one")[0].status == 200
    assert sample.stored_entities(server, "one") == []
    assert sample.stored_entities(server, "two") == sample.entities("two")
    assert "error" not in server.datastore("commit", others, "two")
    assert sample.holds_the_sample(server)

    server.control("PUT", "checkpoints/several")
    assert (
        "from_project"
        in server.control("POST", "checkpoints/several/restore", project="new")["error"]["message"]
    )
    server.control("POST", "checkpoints/several/restore", project="new", from_project="two")
    assert sample.stored_entities(server, "new") == sample.entities("new")


def test_each_access_key_can_have_private_tables(serve, tmp_path):
    source = serve("--allow-files", ".")
    sample.fill(source)
    source.control("POST", "export", path="seed.jsonl")
    server = serve("--isolate-access-keys", "--seed", "seed.jsonl")
    sample.dynamodb(server, "DeleteItem", "one", TableName="things", Key={"id": {"N": "2"}})
    sample.dynamodb(server, "DeleteTable", "two", TableName="things")
    assert [sample.stored_items(server, key) for key in ("one", "two", "three")] == [
        sample.items()[1:],
        None,
        sample.items(),
    ]

    server.control("PUT", "checkpoints/now")
    server.control("POST", "checkpoints/now/restore", access_key="two", from_access_key="one")
    server.request("POST", "/reset?access_key=one")
    assert [sample.stored_items(server, key) for key in ("one", "two")] == [
        sample.items(),
        sample.items()[1:],
    ]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/reset?project=", "", "not empty"),
        ("/reset?projekt=a", "", "is not an argument"),
        ("/reset", '{"project": ["a"]}', "must be a string"),
        ("/reset", "project=a", "request:1"),
        ("/reset?access_key=a", "", "--isolate-access-keys"),
        ("/reset?from_project=a", "", "needs project"),
        ("/_dowser/api/checkpoints/none/restore", "", "no checkpoint"),
        ("/_dowser/api/clock", '{"advance_seconds": -1}', "must be a number from 0"),
        ("/_dowser/api/clock", "{}", "is required"),
    ],
)
def test_a_mistaken_call_changes_nothing(server, path, body, cause):
    sample.fill(server)
    response, answer = server.request("POST", path, body.encode())
    assert response.status in (400, 404)
    assert cause in answer.decode()
    assert sample.holds_the_sample(server)


def test_the_clock_expires_items_and_transactions(server):
    sample.fill(server)
    expiry = {"Enabled": True, "AttributeName": "until"}
    sample.dynamodb(server, "UpdateTimeToLive", TableName="things", TimeToLiveSpecification=expiry)
    created = sample.dynamodb(server, "DescribeTable", TableName="things")["Table"][
        "CreationDateTime"
    ]
    item = {"id": {"N": "3"}, "until": {"N": str(int(created) + 3600)}}
    sample.dynamodb(server, "PutItem", TableName="things", Item=item)
    transaction = server.datastore("beginTransaction", {})
    assert item in sample.stored_items(server)

    assert server.control("POST", "clock", advance_seconds=3601)["advanced_seconds"] == 3601
    assert sample.holds_the_sample(server)
    assert "expired" in server.datastore("commit", transaction)["error"]["message"]


def test_a_worker_without_tables_is_not_handed_the_shared_ones(server):
    worker = "dowser-worker-1"
    sample.fill(server)
    sample.dynamodb(server, "DeleteTable", worker, TableName="things")
    server.control("PUT", "checkpoints/now")
    server.control("POST", "checkpoints/now/restore")
    assert sample.stored_items(server, worker) is None
    server.request("POST", f"/reset?access_key={worker}")
    assert sample.stored_items(server, worker) is None
    assert sample.stored_items(server) == sample.items()
