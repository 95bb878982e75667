"""needs-index, sparse-index and needs-search-engine."""

import itertools
import random
from functools import reduce
from operator import and_

import pytest
from boto3.dynamodb.conditions import Attr, Key

from tests.support.dynamodb_advice import App, created, index


def people(count=200):
    sizes = random.Random(1)
    return [
        {
            "id": f"person-{n}",
            "email": f"{n}@example.com",
            "city": f"city-{n % 10}",
            "team": f"team-{n % 7}",
            "age": n % 50,
            "bio": "b" * sizes.randrange(2500),
        }
        for n in range(count)
    ]


def in_order(items):
    return sorted(items, key=lambda item: item["email"])


def scan_by_email(app, times=20, **request):
    for n in range(times):
        app.scan(Attr("email").eq(f"{n}@example.com"), **request)


@pytest.mark.parametrize(
    ("count", "selection", "expected"),
    [
        (200, {}, "ALL"),
        (200, {"ProjectionExpression": "email, age"}, "age email"),
        (1000, {}, "ALL"),
    ],
)
def test_a_scan_by_equality_gets_an_index_that_costs_as_predicted(
    server, count, selection, expected
):
    app = App(server, "id")

    def work(find):
        app.load(people(count))
        for n, person in enumerate(people(30)):
            app.set(person, *[("city", "city-1"), ("age", 99), ("visits", n)][n % 3])
        app.delete({"id": "person-7"})
        return [in_order(find(f"city-{n % 10}")) for n in range(20)]

    before = work(lambda city: app.scan(Attr("city").eq(city), **selection))
    finding = app.only("warning needs-index")
    assert created(finding) == f"city: {expected}"
    app.assert_costs(finding, "before")
    app.apply(finding)
    [query] = finding["fix"]["queries"]
    after = work(lambda city: app.rewritten(query, {"city": city}, **selection))
    assert after == before
    app.assert_costs(finding, "after")


def test_sampled_writes_still_predict_the_cost(server):
    app = App(server, "id")
    items = [{"id": f"i{n}", "code": f"c{n}"} for n in range(8000)]
    app.load([*items, {"id": "odd", "code": "c0", "late": [1]}])
    app.scan(Attr("code").eq("c1"))
    app.scan(Attr("late").eq([2]))
    by_code, by_late = sorted(app.findings(), key=lambda finding: finding["id"])
    assert by_code["evidence"]["after"]["write_units"] == pytest.approx(8001, rel=0.05)
    assert "type L" in by_late["evidence"]["obstacle"]


def test_one_index_serves_several_patterns(server):
    app = App(server, "id")
    patterns = [
        (Attr("city").eq("city-1"), {"city": "city-1"}),
        (
            Attr("city").eq("city-1") & Attr("team").eq("team-2"),
            {"city": "city-1", "team": "team-2"},
        ),
        (
            Attr("city").eq("city-1") & Attr("team").eq("team-2") & Attr("age").gt(10),
            {"city": "city-1", "team": "team-2", "age": 10},
        ),
    ]
    app.load(people())
    before = [in_order(app.scan(condition)) for condition, _ in patterns * 7]
    finding = app.only("warning needs-index")
    assert created(finding) == "city / team age: ALL"
    app.apply(finding)
    app.load(people())
    queries = zip(finding["fix"]["queries"] * 7, patterns * 7, strict=True)
    assert [in_order(app.rewritten(query, values)) for query, (_, values) in queries] == before
    app.assert_costs(finding, "after")


def test_no_index_is_shared_that_would_lose_items(server):
    app = App(server, "id")
    app.load([*people(), {"id": "loner", "city": "city-1"}])
    app.scan(Attr("city").eq("city-1"))
    app.scan(Attr("city").eq("city-1") & Attr("team").eq("team-2"))
    assert sorted(map(created, app.findings())) == ["city / team: ALL", "city: ALL"]


def orders(count):
    return [
        {"shop": f"shop-{shop}", "day": f"{n:04}", "state": f"s{n % 10}", "text": "t" * 900}
        for n in range(count)
        for shop in range(3)
    ]


def filter_orders(app):
    shop = Key("shop").eq("shop-1")
    return [app.query(shop, FilterExpression=Attr("state").eq(f"s{n % 10}")) for n in range(20)]


def test_a_query_that_discards_most_of_a_large_collection(server):
    app = App(server, "shop day")
    app.load(orders(150))
    before = filter_orders(app)
    finding = app.only("warning needs-index")
    assert created(finding) == "shop state / day: ALL"
    app.apply(finding)
    app.load(orders(150))
    [query] = finding["fix"]["queries"]
    values = [{"shop": "shop-1", "state": f"s{n % 10}"} for n in range(20)]
    assert [app.rewritten(query, each) for each in values] == before
    app.assert_costs(finding, "after")


def test_a_filter_on_a_small_collection_is_a_note_until_production_is_larger(server):
    app = App(server, "shop day")
    app.load(orders(30))
    filter_orders(app)
    assert app.only("note needs-index")["evidence"]["break_even_items"] > 30
    app.configure(collection_items=30)
    assert app.verdicts() == []
    app.configure(collection_items=50_000, reads_per_second=10, writes_per_second=1)
    evidence = app.only("warning needs-index")["evidence"]
    assert evidence["dollars_per"] == "month"
    units = 50_000 * 926 / 8192
    assert evidence["before"]["dollars"] == pytest.approx(26.28 * units * 0.125, rel=0.02)


def test_the_break_even_point_is_where_the_verdict_turns(server):
    app = App(server, "id")
    app.load(people())
    scan_by_email(app)
    least = app.only("warning needs-index")["evidence"]["break_even_items"]
    app.configure(items=least)
    app.only("warning needs-index")
    app.configure(items=least - 1)
    assert "does not yet pay" in app.only("note needs-index")["message"]


def test_a_scan_of_tiny_data_warns_the_first_time(server):
    app = App(server, "id")
    app.load(people(3))
    scan_by_email(app, 1)
    assert 'NULL, ""' in app.only("warning needs-index")["fix"]["caution"]


@pytest.mark.parametrize(
    "condition",
    [
        None,
        Attr("age").gt(48),
        Attr("city").eq("city-1") | Attr("team").eq("team-1"),
        Attr("city").eq(Attr("team")),
        Attr("kind").eq("person"),
        Attr("active").eq(True),
    ],
)
def test_a_scan_that_looks_nothing_up_is_a_note_until_the_size_is_known(server, condition):
    app = App(server, "id")
    app.load(person | {"kind": "person", "active": True} for person in people(80))
    app.scan(condition) if condition else app.read("scan")
    app.only("note full-scan")
    app.configure(items=1e6, reads_per_second=1, writes_per_second=1)
    assert app.only("warning full-scan")["evidence"]["before"]["dollars"] > 10_000


def test_a_scan_for_text_needs_a_search_engine(server):
    app = App(server, "id")
    app.load(person | {"kind": "person"} for person in people(8))
    app.scan(Attr("kind").eq("person") & Attr("email").contains("7"))
    app.only("note needs-search-engine")
    app.configure(items=1e6)
    app.only("warning needs-search-engine")


def test_a_clean_up_draws_nothing(server):
    app = App(server, "id")
    for run in range(25):
        app.load({"id": f"{run}-{n}", "run": str(run)} for n in range(3))
    for run in range(25):
        for item in app.scan(Attr("run").eq(str(run))):
            app.delete(item)
    assert app.verdicts() == []


@pytest.mark.parametrize(
    ("odd", "consistent", "obstacle"),
    [
        (7, False, "types N and S"),
        (None, False, "types NULL and S"),
        ("", False, "sometimes empty"),
        ("x" * 2049, False, "longer than the 2048 bytes"),
        ("x", True, "strongly consistent"),
    ],
    ids=["number", "null", "empty", "long", "consistent"],
)
def test_an_obstacle_is_named_instead_of_a_fix(server, odd, consistent, obstacle):
    app = App(server, "id")
    app.load([{"id": "odd", "email": odd}, *people(40)])
    scan_by_email(app, ConsistentRead=consistent)
    fix = app.only("warning needs-index")["fix"]
    assert obstacle in fix["advice"]
    assert "update_table" not in fix


def test_the_quota_of_indexes_is_an_obstacle(server):
    app = App(server, "id", *(index(f"index{n}", f"absent{n}") for n in range(20)))
    app.load(people(40))
    scan_by_email(app)
    assert "quota of 20" in app.only("warning needs-index")["evidence"]["obstacle"]


def test_keys_that_exist_are_used_first(server):
    app = App(server, "id", index("by-email", "email"))
    app.load(people(40))
    scan_by_email(app)
    app.scan(Attr("id").eq("person-1"))
    by_email, by_key = (finding["fix"] for finding in app.findings())
    assert "update_table" not in by_email | by_key
    assert app.rewritten(by_email["queries"][0], {"email": "1@example.com"}) == people(2)[1:]
    assert app.rewritten(by_key["queries"][0], {"id": "person-1"}) == people(2)[1:]


def messages(unread_every):
    return [
        {"inbox": f"in-{box}", "sent": f"{n:04}", "seen": n % unread_every > 0, "text": "t" * 800}
        for n in range(200)
        for box in range(2)
    ]


@pytest.mark.parametrize("by_query", [True, False])
def test_a_rare_value_gets_a_sparse_index(server, by_query):
    app = App(server, "inbox sent")
    unread = Attr("seen").eq(False)

    def keys(items):
        return (
            [app.key_of(i) for i in items] if by_query else sorted(map(str, map(app.key_of, items)))
        )

    app.load(messages(40))
    inbox = Key("inbox").eq("in-1")
    for _ in range(20):
        before = app.query(inbox, FilterExpression=unread) if by_query else app.scan(unread)
    app.set(before[0], "seen", True)
    finding = app.only("warning sparse-index")
    marker = finding["fix"]["marker"]
    assert created(finding) == ("sparse_seen / sent: ALL" if by_query else "sparse_seen: ALL")

    app.apply(finding)
    app.load(
        item if item["seen"] else item | {marker["attribute"]: item[marker["copy_of"]]}
        for item in messages(40)
    )
    for _ in range(20):
        after = app.rewritten(finding["fix"]["queries"][0], {"inbox": "in-1"} if by_query else {})
    app.put(**before[0] | {"seen": True})
    assert keys(after) == keys(before)
    app.assert_costs(finding, "after")


def test_a_common_value_or_a_name_is_not_sparse(server):
    app = App(server, "inbox sent")
    app.load(item | {"ref": f"r{n}"} for n, item in enumerate(messages(2)))
    for _ in range(20):
        app.scan(Attr("seen").eq(False))
        app.scan(Attr("ref").eq("r1"))
    assert app.verdicts() == ["warning needs-index"] * 2


FACETS = ["colour", "size", "brand", "fabric"]


@pytest.mark.parametrize(
    ("count", "most_filters", "expected"),
    [
        (150, 4, ["warning needs-search-engine"]),
        (15, 4, ["note needs-search-engine"]),
        (150, 1, ["warning needs-index"] * 4),
    ],
)
def test_a_search_page(server, count, most_filters, expected):
    app = App(server, "shop day")
    dice = random.Random(2)
    app.load(item | {name: str(dice.randrange(5)) for name in FACETS} for item in orders(count))
    for size in range(1, most_filters + 1):
        for names in itertools.combinations(FACETS, size):
            for value in "12":
                condition = reduce(and_, (Attr(name).eq(value) for name in names))
                app.query(Key("shop").eq("shop-1"), FilterExpression=condition)
    assert app.verdicts() == expected


def test_a_search_page_with_a_compulsory_filter_needs_one_index(server):
    app = App(server, "id")
    app.load(person | {name: person["team"] for name in FACETS} for person in people(100))
    for size in range(5):
        for names in itertools.combinations(FACETS, size):
            optional = (Attr(name).eq("team-1") for name in names)
            app.scan(reduce(and_, optional, Attr("city").eq("city-1")))
    finding = app.only("warning needs-index")
    assert (created(finding), finding["evidence"]["estimated"]) == ("city: ALL", True)


def test_a_teardown_does_not_hide_the_scan_under_test(server):
    app = App(server, "id")
    for _ in range(20):
        app.load(people(10))
        scan_by_email(app, 1)
        for item in app.read("scan"):
            app.delete(item)
    app.only("warning needs-index")


def test_a_range_filter_on_a_large_collection_becomes_the_sort_key(server):
    app = App(server, "shop day")
    items = [order | {"total": n} for n, order in enumerate(orders(150))]
    app.load(items)
    shop = Key("shop").eq("shop-1")
    before = [app.query(shop, FilterExpression=Attr("total").lt(5 * n)) for n in range(20)]
    finding = app.only("warning needs-index")
    assert created(finding) == "shop / total: ALL"
    app.apply(finding)
    app.load(items)
    [query] = finding["fix"]["queries"]
    assert [app.rewritten(query, {"shop": "shop-1", "total": 5 * n}) for n in range(20)] == before
    app.assert_costs(finding, "after")


def test_a_rare_absence_gets_a_sparse_index(server):
    app = App(server, "id")
    app.load(person | ({"left": 1} if n % 50 else {}) for n, person in enumerate(people()))
    before = [in_order(app.scan(Attr("left").not_exists())) for _ in range(20)]
    finding = app.only("warning sparse-index")
    app.apply(finding)
    marked = [
        p | ({"left": 1} if n % 50 else {"sparse_left": p["id"]}) for n, p in enumerate(people())
    ]
    app.load(marked)
    for items in before:
        after = in_order(app.rewritten(finding["fix"]["queries"][0], {}))
        assert after == [item | {"sparse_left": item["id"]} for item in items]
    app.assert_costs(finding, "after")


def test_a_partiql_select_without_its_key_is_a_scan(server):
    app = App(server, "id")
    app.load(people(30))
    for n in range(20):
        app.client.execute_statement(
            Statement=f"SELECT age FROM things WHERE email = '{n}@example.com'"
        )
        app.client.execute_statement(
            Statement=f"SELECT * FROM things WHERE id = 'person-{n}' AND age = 3"
        )
    assert created(app.only("warning needs-index")) == "email: age"


@pytest.mark.parametrize("seed", range(4))
def test_random_workloads_cost_what_was_predicted(server, seed):
    app = App(server, "id")
    selection = {"ProjectionExpression": "id, email, a, b"} if seed % 2 else {}

    def work(find):
        dice = random.Random(seed)
        found = []
        for _ in range(300):
            item, tag = {"id": f"i{dice.randrange(80)}"}, f"t{dice.randrange(6)}"
            values = {name: name * dice.randrange(1, 900) for name in "abc"} | {"tag": tag}
            name, action = dice.choice(list(values)), dice.random()
            if action < 0.5:
                app.put(**item, **{n: v for n, v in values.items() if dice.random() < 0.8})
            elif action < 0.75:
                app.set(item, name, values[name])
            elif action < 0.8:
                app.delete(item)
            else:
                found.append(sorted(find(tag), key=lambda item: item["id"]))
        return found

    before = work(lambda tag: app.scan(Attr("tag").eq(tag), **selection))
    finding = app.only("warning needs-index")
    app.apply(finding)
    [query] = finding["fix"]["queries"]
    assert work(lambda tag: app.rewritten(query, {"tag": tag}, **selection)) == before
    app.assert_costs(finding, "after")


@pytest.mark.parametrize(
    ("rest", "still_filter", "in_app"),
    [
        (Attr("seen").eq(False), ["seen"], []),
        (Attr("sent").gt("0001") & Attr("sent").lt("0005"), [], ["sent"]),
    ],
)
def test_a_scan_of_one_partition_keeps_its_other_tests(server, rest, still_filter, in_app):
    app = App(server, "inbox sent")
    app.load(messages(40))
    for _ in range(20):
        app.scan(Attr("inbox").eq("in-1") & rest)
    [query] = app.only("warning needs-index")["fix"]["queries"]
    assert (query["still_filter"], query["test_in_app"]) == (still_filter, in_app)


def test_no_index_is_advised_for_the_prefixes_of_a_value(server):
    app = App(server, "id")
    app.load(people())
    for n in range(20):
        values = {":city": f"city-{n % 10}", ":text": f"{n}@example.com/more"}
        app.scan("city = :city AND begins_with(:text, email)", ExpressionAttributeValues=values)
    assert created(app.only("warning needs-index")) == "city: ALL"
