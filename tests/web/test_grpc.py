"""gRPC's transport features, through grpcio."""

import queue
import time

import grpc
import pytest
from google.cloud.datastore_v1 import types

KEY = {"path": [{"kind": "K", "id": 1}]}
SERVICE = "/google.datastore.v1.Datastore/"
LOOKUP = types.LookupRequest.serialize(types.LookupRequest(project_id="test", keys=[KEY] * 50))
COMMIT = types.CommitRequest.serialize(
    types.CommitRequest(
        project_id="test", mode="NON_TRANSACTIONAL", mutations=[{"upsert": {"key": KEY}}]
    )
)


def code_of(call, *arguments, **settings):
    with pytest.raises(grpc.RpcError) as failure:
        call(*arguments, **settings)
    return failure.value.code()


def test_health_and_unknown_methods(server):
    with grpc.insecure_channel(server.host) as channel:
        assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"
        assert (
            code_of(channel.unary_unary(SERVICE + "Levitate"), b"") == grpc.StatusCode.UNIMPLEMENTED
        )
        lookup = channel.unary_unary(SERVICE + "Lookup")
        assert code_of(lookup, b"\xff") == grpc.StatusCode.INVALID_ARGUMENT
        assert code_of(lookup, bytes(40 << 20)) == grpc.StatusCode.INVALID_ARGUMENT
        twice = channel.stream_unary(SERVICE + "Lookup")
        assert code_of(twice, iter([LOOKUP, LOOKUP])) == grpc.StatusCode.INTERNAL
        assert lookup(LOOKUP)


@pytest.mark.parametrize("compression", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_compressed_requests(server, compression):
    with grpc.insecure_channel(server.host, compression=compression) as channel:
        answer = channel.unary_unary(SERVICE + "Lookup")(LOOKUP)
    assert len(types.LookupResponse.deserialize(answer).missing) == 1


def test_answers_larger_than_the_clients_window(server):
    text = {"stringValue": "x" * 1_000_000, "excludeFromIndexes": True}
    mutation = {"upsert": {"key": KEY, "properties": {"text": text}}}
    server.datastore("commit", {"mode": "NON_TRANSACTIONAL", "mutations": [mutation]})
    small_window = [("grpc.http2.lookahead_bytes", 65_535), ("grpc.http2.bdp_probe", 0)]
    with grpc.insecure_channel(server.host, small_window) as channel:
        calls = [channel.unary_unary(SERVICE + "Lookup").future(LOOKUP) for _ in range(80)]
        assert all(len(call.result(timeout=60)) > 1_000_000 for call in calls)


def test_a_parked_call_answers_pings_and_ends_at_its_deadline(serve):
    server = serve("--lock-wait", "1h")
    holding = server.datastore("lookup", {"keys": [KEY], "readOptions": {"newTransaction": {}}})
    pings = [("grpc.keepalive_time_ms", 20), ("grpc.http2.max_pings_without_data", 0)]
    with grpc.insecure_channel(server.host, pings) as channel:
        commit, lookup = (channel.unary_unary(SERVICE + name) for name in ("Commit", "Lookup"))
        assert code_of(commit, COMMIT, timeout=0.2) == grpc.StatusCode.DEADLINE_EXCEEDED
        parked = commit.future(COMMIT)
        time.sleep(0.1)
        assert types.LookupResponse.deserialize(lookup(LOOKUP)).missing
        assert not parked.done()
        server.datastore("rollback", {"transaction": holding["transaction"]})
        assert types.CommitResponse.deserialize(parked.result(timeout=30)).index_updates == 1


def test_an_unknown_streaming_call_is_refused_while_its_stream_is_open(server):
    messages = queue.Queue()
    messages.put(b"")
    with grpc.insecure_channel(server.host) as channel:
        reflect = channel.stream_stream("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo")
        answers = reflect(iter(messages.get, None), timeout=30)
        assert code_of(next, answers) == grpc.StatusCode.UNIMPLEMENTED
    messages.put(None)


def test_metadata_may_be_padded_but_not_huge(server):
    with grpc.insecure_channel(server.host) as channel:
        lookup = channel.unary_unary(SERVICE + "Lookup")
        assert lookup(LOOKUP, metadata=[("padded", " a ")])
        huge = [(f"x-{n}", "x" * 7000) for n in range(10)]
        assert code_of(lookup, LOOKUP, metadata=huge) == grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.parametrize("kind", ["application/grpc", "application/grpc-web+proto"])
def test_a_call_over_http1_is_not_run(server, kind):
    framed = len(COMMIT).to_bytes(5, "big") + COMMIT
    assert (
        server.request("POST", SERVICE + "Commit", framed, {"Content-Type": kind})[0].status == 415
    )
    assert "missing" in server.datastore("lookup", {"keys": [KEY]})
