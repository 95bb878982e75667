"""unused-index, wide-projection, narrow-projection and index-not-worth-it."""

import pytest
from boto3.dynamodb.conditions import Attr, Key

from tests.support.dynamodb_advice import App, created, index

ARTICLES = [
    {
        "id": f"a{n}",
        "topic": f"topic-{n % 10}",
        "day": f"{n:03}",
        "title": f"Title {n}",
        "body": "b" * (2000 + 37 * n),
    }
    for n in range(60)
]


def by_topic(app, name="by-topic", times=20, **request):
    for n in range(times):
        yield app.query(Key("topic").eq(f"topic-{n % 10}"), IndexName=name, **request)


def test_an_unused_index_is_priced_and_deleted(server):
    app = App(server, "id", index("by-topic", "topic day"))
    app.load(ARTICLES)
    finding = app.only("note unused-index")
    app.assert_costs(finding, "before")
    app.apply(finding)
    app.load(ARTICLES)
    app.assert_costs(finding, "after")
    assert app.verdicts() == []
    assert in_table(app) == ARTICLES


def in_table(app):
    return sorted(app.read("scan"), key=lambda item: item["day"])


def test_one_read_makes_an_index_used(server):
    app = App(server, "id", index("by-topic", "topic day"))
    app.load(ARTICLES)
    list(by_topic(app, times=1))
    assert app.verdicts() == []


@pytest.mark.parametrize(("names", "expected"), [("id, title", "title"), ("id", "KEYS_ONLY")])
def test_a_wide_projection_is_narrowed(server, names, expected):
    app = App(server, "id", index("by-topic", "topic day"))

    def work(name):
        app.load(ARTICLES)
        for n, article in enumerate(ARTICLES):
            app.set(article, *[("views", n), ("title", "New"), ("day", f"x{n}")][n % 3])
        return list(by_topic(app, name, ProjectionExpression=names))

    before = work("by-topic")
    finding = app.only("warning wide-projection")
    assert created(finding) == f"topic / day: {expected}"
    app.assert_costs(finding, "before")
    app.apply(finding)
    assert work("by-topic-v2") == before
    app.assert_costs(finding, "after")


def test_one_read_of_whole_items_needs_the_wide_projection(server):
    app = App(server, "id", index("by-topic", "topic day"))
    app.load(ARTICLES)
    list(by_topic(app, ProjectionExpression="title"))
    list(by_topic(app, times=1))
    assert app.verdicts() == []


@pytest.mark.parametrize(
    ("selection", "expected"), [({"ProjectionExpression": "title"}, "title"), ({}, "ALL")]
)
def test_gets_after_an_index_read_widen_its_projection(server, selection, expected):
    app = App(server, "id", index("by-topic", "topic day", "KEYS_ONLY"))
    app.load(ARTICLES)
    before = [[app.get(entry, **selection) for entry in page] for page in by_topic(app)]
    finding = app.only("warning narrow-projection")
    assert created(finding) == f"topic / day: {expected}"
    app.assert_costs(finding, "before")
    app.apply(finding)
    app.load(ARTICLES)
    assert list(by_topic(app, "by-topic-v2", **selection)) == before
    app.assert_costs(finding, "after")


def test_a_wider_projection_that_production_would_not_repay_is_a_note(server):
    app = App(server, "id", index("by-topic", "topic day", "KEYS_ONLY"))
    app.load(ARTICLES)
    for page in by_topic(app):
        for entry in page:
            app.get(entry)
    app.configure(reads_per_second=1, writes_per_second=100)
    app.only("note narrow-projection")


def test_opening_one_result_or_a_consistent_get_is_fine(server):
    app = App(server, "id", index("by-topic", "topic day", "KEYS_ONLY"))
    app.load(ARTICLES)
    for page in by_topic(app):
        app.get(page[0])
    for page in by_topic(app, ScanIndexForward=False):
        for entry in page:
            app.get(entry, ConsistentRead=True)
    assert app.verdicts() == []


def test_a_test_that_reads_back_and_cleans_up_draws_no_warning(server):
    app = App(server, "id", index("by-title", "title", "KEYS_ONLY"))
    for article in ARTICLES:
        app.put(**article)
        [entry] = app.query(Key("title").eq(article["title"]), IndexName="by-title")
        assert app.get(entry) == article
        app.delete(entry)
    assert app.verdicts() == ["note narrow-projection"]


def test_fetches_of_a_local_index_move_to_a_global_one(server):
    app = App(server, "topic id", local=index("by-topic", "topic day", "KEYS_ONLY"))
    app.configure(collection_items=10_000)
    app.load(ARTICLES)
    before = list(by_topic(app, ProjectionExpression="title"))
    finding = app.only("warning narrow-projection")
    assert created(finding) == "topic / day: title"
    app.apply(finding)
    app.load(ARTICLES)
    assert list(by_topic(app, "by-topic-v2", ProjectionExpression="title")) == before
    app.assert_costs(finding, "after")


def test_an_index_within_small_collections_is_not_worth_it(server):
    app = App(server, "topic id", index("by-day", "topic day"))
    items = [article | {"body": "b" * 700} for article in ARTICLES]
    questions = [(Key("topic").eq(item["topic"]), item["day"]) for item in items[:20]]
    app.load(items)
    before = [app.query(topic & Key("day").eq(day), IndexName="by-day") for topic, day in questions]
    app.only("note index-not-worth-it")
    app.configure(collection_items=5000)
    assert app.verdicts() == []
    app.configure(collection_items=6, reads_per_second=1000, writes_per_second=1)
    assert app.verdicts() == []
    app.configure(collection_items=6)
    finding = app.only("warning index-not-worth-it")
    app.assert_costs(finding, "before")
    app.apply(finding)
    app.load(items)
    after = [app.query(topic, FilterExpression=Attr("day").eq(day)) for topic, day in questions]
    assert after == before
    app.assert_costs(finding, "after")
