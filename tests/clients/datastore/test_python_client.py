"""Google's Python client, over gRPC and over HTTP/1.1 protobuf, which is also what Java sends."""

import datetime

import pytest
from google.api_core import exceptions
from google.cloud import datastore
from google.cloud.datastore.helpers import GeoPoint
from google.cloud.datastore.query import PropertyFilter
from google.cloud.datastore.query_profile import ExplainOptions


@pytest.fixture(params=["grpc", "http"])
def connect(request, serve, monkeypatch):
    def start(*options):
        monkeypatch.setenv("DATASTORE_EMULATOR_HOST", serve(*options).host)
        return lambda **settings: datastore.Client(
            project="example.com:test", _use_grpc=request.param == "grpc", **settings
        )

    return start


def entity(key, **properties):
    made = datastore.Entity(key)
    made.update(properties)
    return made


def test_values_keep_their_types(connect):
    client = connect()(database="second", namespace="space")
    written = entity(
        client.key("Parent", 1, "Child"),
        number=-(2**63),
        when=datetime.datetime(1, 1, 1, 0, 0, 0, 1, datetime.UTC),
        place=GeoPoint(1.5, -2.5),
        link=client.key("Other", "name"),
        mixed=[b"\xff", "é", None, 0.5],
        inner=entity(None, empty=[]),
    )
    client.put(written)
    assert client.get(written.key) == written


def test_queries_page_through_batches(connect):
    client = connect()()
    client.put_multi([entity(client.key("N", n), n=n, odd=n % 2) for n in range(1, 1001)])
    query = client.query(kind="N", filters=[PropertyFilter("odd", "=", 1)], order=["-n"])
    assert [found["n"] for found in query.fetch(offset=5)] == list(range(989, 0, -2))

    first_page = query.fetch(limit=2)
    assert len(list(first_page)) == 2
    assert next(query.fetch(start_cursor=first_page.next_page_token))["n"] == 995
    assert next(iter(client.aggregation_query(query).avg("n").fetch()))[0].value == 500

    explained = client.query(kind="N", explain_options=ExplainOptions(analyze=True)).fetch()
    assert len(list(explained)) == explained.explain_metrics.execution_stats.results_returned


def test_a_missing_index_is_refused_as_in_production(connect):
    client = connect("--require-indexes")()
    with pytest.raises(exceptions.BadRequest, match="recommended index is:\n- kind: K\n"):
        list(client.query(kind="K", order=["a", "b"]).fetch())


@pytest.mark.parametrize("mode", ["pessimistic", "optimistic"])
def test_who_loses_a_conflict_depends_on_the_mode(connect, mode):
    make_client = connect("--concurrency-mode", mode, "--lock-wait", "20ms")
    inside, outside = make_client(), make_client()
    key = inside.key("Contested", 1)
    transaction = inside.transaction()
    transaction.begin()
    assert inside.get(key, transaction=transaction) is None
    transaction.put(entity(key, by="transaction"))

    writes = {"transaction": transaction.commit, "put": lambda: outside.put(entity(key, by="put"))}
    for writer in ("put", "transaction"):
        if (writer == "put") == (mode == "optimistic"):
            writes[writer]()
            winner = writer
        else:
            with pytest.raises(exceptions.Conflict, match="too much contention"):
                writes[writer]()
    assert outside.get(key)["by"] == winner
