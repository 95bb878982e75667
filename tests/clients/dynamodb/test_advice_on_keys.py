"""read-index-then-write, mutable-key and hot-partition."""

import pytest
from boto3.dynamodb.conditions import Key

from tests.support.dynamodb_advice import App, index

USERS = [{"id": f"u{n}", "email": f"{n}@example.com"} for n in range(40)]


def find(app, user):
    return app.query(Key("email").eq(user["email"]), IndexName="by-email")[0]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("attribute_exists(id)", ["warning read-index-then-write"]), ("attribute_exists(email)", [])],
)
def test_a_write_whose_key_came_from_an_index(server, condition, expected):
    app = App(server, "id", index("by-email", "email"))
    app.load(USERS)
    for user in USERS[:20]:
        app.set(find(app, user), "visits", 1, ConditionExpression=condition)
    assert app.verdicts() == expected


def test_writes_apart_from_index_reads_and_checks_of_writes_are_fine(server):
    app = App(server, "id", index("by-email", "email"))
    app.load(USERS)
    for user in USERS:
        find(app, user)
    for user in USERS:
        app.set(user, "visits", 1)
        assert find(app, user)["visits"] == 1
    assert app.verdicts() == []


def task(n, state):
    return {"list": f"l{n}", "place": f"{state}#{n}", "state": state, "text": f"Task {n}"}


@pytest.mark.parametrize("way", ["delete first", "put first", "transaction"])
def test_a_delete_and_a_put_that_move_an_item(server, way):
    app = App(server, "list place")
    app.load(task(n, "open") for n in range(30))
    for n in range(20):
        old, new = task(n, "open"), task(n, "done")
        if way == "transaction":
            app.client.transact_write_items(
                TransactItems=[
                    {"Delete": {"TableName": "things", "Key": app.key_of(old)}},
                    {"Put": {"TableName": "things", "Item": new}},
                ]
            )
            continue
        if way == "delete first":
            app.delete(old)
        app.put(**new)
        if way == "put first":
            app.delete(old)
    evidence = app.only("warning mutable-key")["evidence"]
    assert evidence["attributes"] == ["place"]
    assert evidence["before"]["write_units"] == (80 if way == "transaction" else 40)


def test_fixtures_and_replacements_are_not_moves(server):
    app = App(server, "list place")
    for n in range(30):
        fixture = task(n, "open") | {"text": "The same"}
        app.put(**fixture)
        app.delete(fixture)
    app.load(task(n, "open") for n in range(30))
    for n in range(30):
        app.delete(task(n, "open"))
        app.put(**task(n, "done") | {"text": f"Another {n}"})
    assert app.verdicts() == []


def feed(app, value_of):
    app.load(
        {"id": f"e{n}", "feed": value_of(n), "at": f"{n:03}", "t": "t" * 1500} for n in range(60)
    )
    app.query(Key("feed").eq(value_of(1)), IndexName="by-feed")


@pytest.mark.parametrize(
    ("value_of", "expected"),
    [
        (lambda n: "ALL", ["warning hot-partition"]),
        (lambda n: "POSTS" if n % 10 else f"other-{n}", ["warning hot-partition"]),
        (lambda n: "things", ["warning hot-partition"]),
        (lambda n: "ann" if n % 10 else "bob", ["note hot-partition"]),
        (lambda n: ["OPEN", "DONE"][n % 2], ["warning hot-partition"]),
        (lambda n: "2030-01-01", ["note hot-partition"]),
        (lambda n: "USER#ann", []),
        (lambda n: f"ALL#{n % 10}", []),
    ],
)
def test_a_constant_key_of_an_index(server, value_of, expected):
    app = App(server, "id", index("by-feed", "feed at"))
    feed(app, value_of)
    assert app.verdicts() == expected


def test_the_rate_at_which_an_index_throttles_its_table(server):
    app = App(server, "id", index("by-feed", "feed at"))
    feed(app, lambda n: "ALL")
    finding = app.only("warning hot-partition")
    assert finding["evidence"]["throttles_at_writes_per_second"] == 500
    assert "then throttles the table" in finding["message"]
    app.configure(reads_per_second=1, writes_per_second=5)
    app.only("note hot-partition")
    app.configure(reads_per_second=1, writes_per_second=2000)
    assert app.only("warning hot-partition")["evidence"]["shards"] == 8


def test_a_constant_key_of_a_table_with_a_local_index(server):
    app = App(server, "feed id", local=index("by-feed", "feed at"))
    app.configure(collection_items=100_000)
    feed(app, lambda n: "EVENTS")
    finding = app.only("warning hot-partition")
    assert finding["evidence"]["throttles_at_writes_per_second"] == 250
    assert "10 GB" in finding["message"]


def test_one_item_or_the_only_user_of_a_test_draws_no_warning(server):
    app = App(server, "feed id")
    for n in range(40):
        app.set({"feed": "COUNTER", "id": "visits"}, "total", n)
    assert app.verdicts() == []
    app.load({"feed": "ann", "id": str(n)} for n in range(20))
    assert app.verdicts() == []
    app.load({"feed": "ann", "id": str(n)} for n in range(20, 90))
    app.load({"feed": "ann", "id": str(n), "seen": True} for n in range(90))
    app.only("note hot-partition")
