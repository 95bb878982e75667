import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

ORDER = {"customer": {"S": "a"}, "number": {"N": "1"}}


@pytest.fixture
def impatient(connect):
    return lambda server: connect(server, config=Config(retries={"total_max_attempts": 1}))


def fired(server):
    return sum(rule["fired"] for rule in server.control("GET", "faults")["faults"])


def error_of(call, **request):
    with pytest.raises(ClientError) as failure:
        call(**request)
    return failure.value.response


def fill(orders, count):
    with orders.batch_writer() as batch:
        for number in range(count):
            batch.put_item({"customer": "a", "number": number, "state": "open"})


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("throttle", "ProvisionedThroughputExceededException"),
        ("unavailable", "ServiceUnavailableException"),
    ],
)
def test_the_sdk_retries(server, client, impatient, orders, fault, code):
    server.control("POST", "faults", fault=fault, table="orders", count=3)
    assert (
        error_of(impatient(server).execute_statement, Statement='SELECT * FROM "orders"')["Error"][
            "Code"
        ]
        == code
    )
    assert client.put_item(TableName="orders", Item=ORDER)["ResponseMetadata"]["RetryAttempts"] == 2


def test_contention_cancels_transactions_and_fails_writes(server, client, orders):
    server.control("POST", "faults", fault="contention", table="orders", count=2)
    actions = [{"Put": {"TableName": "orders", "Item": ORDER | {"number": {"N": n}}}} for n in "12"]
    reasons = error_of(client.transact_write_items, TransactItems=actions)["CancellationReasons"]
    assert [reason["Code"] for reason in reasons] == ["TransactionConflict", "None"]
    assert (
        error_of(client.put_item, TableName="orders", Item=ORDER)["Error"]["Code"]
        == "TransactionConflictException"
    )
    assert orders.scan()["Count"] == 0
    client.transact_write_items(TransactItems=actions)
    assert orders.scan()["Count"] == 2


def test_unprocessed_items_and_short_pages_are_followed(server, client, orders):
    server.control("POST", "faults", fault="unprocessed", size=4)
    server.control("POST", "faults", fault="short-batch", size=4)
    fill(orders, 10)
    assert [
        page["Count"] for page in client.get_paginator("scan").paginate(TableName="orders")
    ] == [4, 4, 2]
    keys = [ORDER | {"number": {"N": str(number)}} for number in range(6)]
    answer = client.batch_get_item(RequestItems={"orders": {"Keys": keys}})
    assert (len(answer["Responses"]["orders"]), answer["UnprocessedKeys"]) == (
        4,
        {"orders": {"Keys": keys[4:]}},
    )
    assert fired(server) == 7


def test_eventually_consistent_reads_can_lag(server, orders):
    fill(orders, 1)
    server.control("POST", "faults", fault="lag", milliseconds=600_000)
    fill(orders, 3)
    assert (orders.scan()["Count"], orders.scan(IndexName="by-state")["Count"]) == (1, 1)
    items = orders.scan(ConsistentRead=True)["Items"]
    keys = [{"customer": item["customer"], "number": item["number"]} for item in items]
    client = orders.meta.client
    for consistent, count in (False, 1), (True, 3):
        how = {"ConsistentRead": consistent}
        batch = client.batch_get_item(RequestItems={"orders": {"Keys": keys, **how}})
        selected = client.execute_statement(Statement="SELECT * FROM orders", **how)
        assert sum("Item" in orders.get_item(Key=key, **how) for key in keys) == count
        assert len(batch["Responses"]["orders"]) == len(selected["Items"]) == count
    server.control("POST", "clock", advance_seconds=600)
    assert orders.scan(IndexName="by-state")["Count"] == 3


def test_a_restored_table_has_its_items_while_other_writes_lag(server, client, orders):
    fill(orders, 2)
    backup = client.create_backup(TableName="orders", BackupName="nightly")["BackupDetails"]
    server.control("POST", "faults", fault="lag", milliseconds=600_000)
    fill(orders, 5)
    assert orders.scan()["Count"] == 2
    client.restore_table_from_backup(BackupArn=backup["BackupArn"], TargetTableName="copy")
    assert (client.scan(TableName="copy")["Count"], orders.scan()["Count"]) == (2, 2)


def test_throughput_is_enforced_and_a_starved_index_throttles_its_table(serve, impatient):
    server = serve("--enforce-throughput")
    client = impatient(server)
    client.create_table(
        TableName="limited",
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[
            {"AttributeName": name, "AttributeType": "S"} for name in ("id", "tag")
        ],
        ProvisionedThroughput={"ReadCapacityUnits": 1, "WriteCapacityUnits": 40_000},
        GlobalSecondaryIndexes=[
            {
                "IndexName": "by-tag",
                "KeySchema": [{"AttributeName": "tag", "KeyType": "HASH"}],
                "Projection": {"ProjectionType": "ALL"},
                "ProvisionedThroughput": {"ReadCapacityUnits": 1, "WriteCapacityUnits": 1},
            }
        ],
    )

    def put(id, **more):
        return {"PutRequest": {"Item": {"id": {"S": id}, "pad": {"S": "x" * 400_000}, **more}}}

    def reason(call, **request):
        return error_of(call, TableName="limited", **request)["ThrottlingReasons"][0]["reason"]

    batch = client.batch_write_item(RequestItems={"limited": [put("a", tag={"S": "t"}), put("b")]})
    assert batch["UnprocessedItems"] == {"limited": [put("b")]}
    assert (
        reason(client.put_item, Item={"id": {"S": "c"}})
        == "IndexWriteProvisionedThroughputExceeded"
    )
    client.get_item(TableName="limited", Key={"id": {"S": "a"}}, ConsistentRead=True)
    assert reason(client.scan) == "TableReadProvisionedThroughputExceeded"
    server.control("POST", "clock", advance_seconds=400)
    client.put_item(TableName="limited", Item={"id": {"S": "c"}})
    assert client.scan(TableName="limited")["Count"] == 2


def test_a_hot_partition_is_throttled_on_demand(serve, impatient):
    client = impatient(serve("--enforce-throughput"))
    client.create_table(
        TableName="hot",
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[
            {"AttributeName": "p", "KeyType": "HASH"},
            {"AttributeName": "s", "KeyType": "RANGE"},
        ],
        AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in "ps"],
    )

    def unprocessed(keys):
        puts = [
            {"PutRequest": {"Item": {"p": {"S": p}, "s": {"S": s}, "pad": {"S": "x" * 400_000}}}}
            for p, s in keys
        ]
        return len(
            client.batch_write_item(RequestItems={"hot": puts})["UnprocessedItems"].get("hot", [])
        )

    assert unprocessed(["a1", "b1", "c1", "d1", "e1"]) == 0
    assert unprocessed(["z1", "z2", "z3", "z4", "z5"]) == 2


def test_backups_restore_into_new_tables(client, orders):
    fill(orders, 3)
    arn = client.create_backup(TableName="orders", BackupName="nightly")["BackupDetails"][
        "BackupArn"
    ]
    fill(orders, 5)
    assert (
        error_of(
            client.restore_table_to_point_in_time,
            SourceTableName="orders",
            TargetTableName="now",
            UseLatestRestorableTime=True,
        )["Error"]["Code"]
        == "PointInTimeRecoveryUnavailableException"
    )
    client.update_continuous_backups(
        TableName="orders", PointInTimeRecoverySpecification={"PointInTimeRecoveryEnabled": True}
    )
    client.restore_table_to_point_in_time(
        SourceTableName="orders", TargetTableName="now", UseLatestRestorableTime=True
    )
    orders.delete()

    client.restore_table_from_backup(BackupArn=arn, TargetTableName="then")
    bare = client.restore_table_from_backup(
        BackupArn=arn, TargetTableName="bare", GlobalSecondaryIndexOverride=[]
    )
    assert "GlobalSecondaryIndexes" not in bare["TableDescription"]
    assert [
        client.scan(TableName=name, IndexName="by-state")["Count"] for name in ("then", "now")
    ] == [3, 5]
    assert (
        error_of(client.restore_table_from_backup, BackupArn=arn, TargetTableName="then")["Error"][
            "Code"
        ]
        == "TableAlreadyExistsException"
    )

    assert (
        client.describe_backup(BackupArn=arn)["BackupDescription"]["SourceTableDetails"][
            "ItemCount"
        ]
        == 3
    )
    assert [
        summary["BackupName"]
        for summary in client.list_backups(TableName="orders")["BackupSummaries"]
    ] == ["nightly"]
    assert client.list_backups(TimeRangeUpperBound=1.5)["BackupSummaries"] == []
    client.delete_backup(BackupArn=arn)
    assert (
        error_of(client.describe_backup, BackupArn=arn)["Error"]["Code"]
        == "BackupNotFoundException"
    )


@pytest.mark.parametrize(
    ("statement", "strikes"),
    [
        ("SELECT * FROM orders;", True),
        ('SELECT * FROM"orders"', True),
        ("select*from orders.by_state where state = ?", True),
        ("FROM orders WHERE a = ? SET b = 1", True),
        ('SELECT "from orders" FROM other', False),
        ("SELECT * FROM 'unfinished", False),
    ],
)
def test_a_rule_on_a_table_follows_partiqls_grammar(server, impatient, statement, strikes):
    server.control("POST", "faults", fault="unavailable", table="orders")
    error_of(impatient(server).execute_statement, Statement=statement)
    assert fired(server) == strikes
