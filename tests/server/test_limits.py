"""Input far past a limit is refused by a process that has little memory to spare."""

import itertools
import json
import resource
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.program import DOWSER, SANITIZED, run, wait_until

CAP = 512 << 20
DEEP = 1_000_000
QUERY = "/v1/projects/test:runQuery"
TABLE = {
    "TableName": "tab",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
    "BillingMode": "PAY_PER_REQUEST",
}


def cap_memory(pid=0):
    if not SANITIZED:  # The sanitizer reserves terabytes of addresses.
        resource.prlimit(pid, resource.RLIMIT_AS, (CAP, CAP))


def dynamodb(server, operation, body):
    text = body if isinstance(body, str) else json.dumps(body)
    headers = {"X-Amz-Target": f"DynamoDB_20120810.{operation}"}
    response, reply = server.request("POST", "/", text.encode(), headers)
    return response.status, reply.decode()


def gql(text):
    return json.dumps({"gqlQuery": {"queryString": text, "allowLiterals": True}})


def nested_filters(levels):
    """A RunQueryRequest in protobuf, with a composite filter in each composite filter."""
    heads, size = [], 0
    for tag in [0x0A, 0x12] * levels + [0x0A, 0x22, 0x1A]:
        head, rest = [tag], size
        while rest > 0x7F:
            head.append(rest & 0x7F | 0x80)
            rest >>= 7
        heads.append(bytes([*head, rest]))
        size += len(heads[-1])
    return b"".join(reversed(heads))


DATASTORE = {
    "JSON nesting": '{"query":{"filter":' + '{"compositeFilter":{"filters":[' * (DEEP // 2),
    "GQL nesting": gql("SELECT * FROM T WHERE " + "(" * DEEP + "a = 1" + ")" * DEEP),
    "disjunctions": gql("SELECT * FROM T WHERE " + " AND ".join(["(a = 1 OR b = 2)"] * 40)),
    "wide JSON": '{"query":{"kind":[' + ",".join(["{}"] * DEEP) + "]}}",
}
DYNAMODB = {
    "JSON nesting": ("PutItem", '{"TableName":"tab","Item":{"a":' + '{"L":[' * DEEP),
    "expression": ("Scan", {"TableName": "tab", "FilterExpression": "(" * DEEP}),
    "short expression": ("Scan", {"TableName": "tab", "FilterExpression": "NOT(" * 1000}),
    "PartiQL": ("ExecuteStatement", {"Statement": "SELECT * FROM tab WHERE " + "(" * 8000}),
    "exponent": ("PutItem", {"TableName": "tab", "Item": {"id": {"N": "1e" + "9" * DEEP}}}),
}


def test_requests_past_a_limit_are_refused(server):
    cap_memory(server.process.pid)
    dynamodb(server, "CreateTable", TABLE)
    for name, body in DATASTORE.items():
        assert server.request("POST", QUERY, body.encode())[0].status == 400, name
    protobuf = {"Content-Type": "application/x-protobuf"}
    assert server.request("POST", QUERY, nested_filters(100_000), protobuf)[0].status == 400
    for name, (operation, body) in DYNAMODB.items():
        status, reply = dynamodb(server, operation, body)
        assert status == 400 and "ResourceNotFound" not in reply, name


def test_requests_of_countless_tiny_parts_are_refused(server):
    cap_memory(server.process.pid)
    numbers = '{"a":[' + "1," * (15 * DEEP) + "1]}"
    assert b"too many values" in server.request("POST", QUERY, numbers.encode())[1]
    assert "too many values" in dynamodb(server, "ListTables", numbers)[1]
    empty_upserts = b"\x32\x02\x32\x00" * (5 << 19)
    protobuf = {"Content-Type": "application/x-protobuf"}
    assert (
        server.request("POST", "/v1/projects/test:commit", empty_upserts, protobuf)[0].status == 429
    )
    assert dynamodb(server, "ListTables", {})[0] == 200


def test_merge_keys_neither_overflow_the_stack_nor_multiply(tmp_path):
    chain = "".join(f"  - &a{n + 1} [*a{n}]\n" for n in range(40_000))
    (tmp_path / "chain").write_text(f"<<:\n  - &a0 []\n{chain}x: *a40000\n")
    keys = ", ".join(f"k{n}: 1" for n in range(2000))
    (tmp_path / "square").write_text(f"a: &a {{{keys}}}\nb: [{'{<<: *a}, ' * 2000}]\n")
    for file, cause in {"chain": "no DynamoDB table", "square": "copy too much"}.items():
        assert cause in run(tmp_path, "exec", "--tables", file, "--", "true").stderr


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize("text", ["[" * DEEP, '{"a":' * DEEP, "- " * DEEP, ALIASES], ids=range(4))
@pytest.mark.parametrize("option", ["--index-file", "--tables", "--seed"])
def test_files_past_a_limit_are_refused(tmp_path, option, text):
    (tmp_path / "file.yaml").write_text(text)
    command = [DOWSER, "exec", option, "file.yaml", "--", "true"]
    result = subprocess.run(command, cwd=tmp_path, preexec_fn=cap_memory, capture_output=True)
    assert result.returncode == 2
    assert b"file.yaml" in result.stderr


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's allocator reports no use")
def test_the_memory_ceiling_refuses_writes_until_data_is_deleted(serve):
    server = serve("--max-memory", "16MB")
    dynamodb(server, "CreateTable", TABLE)

    def put(number):
        item = {"id": {"S": str(number)}, "text": {"S": "x" * 100_000}}
        return dynamodb(server, "PutItem", {"TableName": "tab", "Item": item})

    def commit(mutation):
        return server.datastore("commit", {"mode": "NON_TRANSACTIONAL", "mutations": [mutation]})

    key = {"path": [{"kind": "Task", "id": "1"}]}
    assert "error" not in commit({"upsert": {"key": key}})
    # The same put might pass a moment later, since the heap's size varies by a few kilobytes.
    stored, refusal = next((n, answer[1]) for n in range(200) if (answer := put(n))[0] != 200)
    assert stored > 100
    assert "memory ceiling of 16 MiB" in refusal
    text = {"stringValue": "x" * 500_000, "excludeFromIndexes": True}
    bigger = {"key": key, "properties": {"text": text}}
    assert commit({"upsert": bigger})["error"]["status"] == "RESOURCE_EXHAUSTED"

    assert "error" not in commit({"delete": key})
    for number in range(10):
        request = {"TableName": "tab", "Key": {"id": {"S": str(number)}}}
        assert dynamodb(server, "DeleteItem", request)[0] == 200
    assert put(stored)[0] == 200


def test_a_bad_memory_ceiling_is_refused(tmp_path):
    result = run(tmp_path, "exec", "--max-memory", "lots", "--", "true")
    assert result.returncode == 2
    assert "--max-memory" in result.stderr


def test_connections_past_the_limit_are_turned_away(server):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if most < 11_000:
        pytest.skip("needs 11,000 file descriptors")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        held = [stack.enter_context(socket.create_connection(address)) for _ in range(10_001)]
        assert held[-1].recv(100).startswith(b"HTTP/1.1 503 ")
        held[0].sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert held[0].recv(100).startswith(b"HTTP/1.1 200 ")


def test_long_nested_names_cost_little_memory(server):
    cap_memory(server.process.pid)
    properties = {f"p{n}": {"nullValue": None} for n in range(19_000)}
    for _ in range(18):
        properties = {"n" * 1500: {"entityValue": {"properties": properties}}}
    properties["n" * 1500]["excludeFromIndexes"] = True
    entity = {"key": {"path": [{"kind": "T", "id": "1"}]}, "properties": properties}
    request = {"mode": "NON_TRANSACTIONAL", "mutations": [{"upsert": entity}]}
    assert "error" not in server.datastore("commit", request)


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's allocator reports no use")
def test_a_reset_makes_room_under_the_ceiling(serve):
    server = serve("--max-memory", "16MB")
    text = {"stringValue": "x" * 900_000, "excludeFromIndexes": True}
    entity = {"key": {"path": [{"kind": "T"}]}, "properties": {"text": text}}
    request = {"mode": "NON_TRANSACTIONAL", "mutations": [{"insert": entity}]}
    for _ in range(2):
        assert 8 < sum("error" not in server.datastore("commit", request) for _ in range(20)) < 20
        server.request("POST", "/reset")


def resident_mib(server):
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * 4096 >> 20


@pytest.mark.skipif(SANITIZED or sys.platform != "linux", reason="measures the usual allocator")
def test_indexes_give_way_to_the_ceiling_and_freed_memory_is_returned(serve):
    server = serve("--max-memory", "24MB", "--no-index-updates")
    names = [f"p{number}" for number in range(8)]
    long_text = {"stringValue": "x" * 300}

    def write(count):
        entity = {"key": {"path": [{"kind": "T"}]}, "properties": dict.fromkeys(names, long_text)}
        request = {"mode": "NON_TRANSACTIONAL", "mutations": [{"insert": entity}] * count}
        assert "error" not in server.datastore("commit", request)

    before = resident_mib(server)
    for _ in range(4):
        write(500)
    for first, second in itertools.permutations(names, 2):  # 56 indexes of 1.3 MB.
        gql = {"queryString": f"SELECT __key__ FROM T ORDER BY {first}, {second} LIMIT 1"}
        assert server.datastore("runQuery", {"gqlQuery": gql | {"allowLiterals": True}})["batch"]
    assert resident_mib(server) < before + 40
    write(1)
    full = resident_mib(server)
    server.request("POST", "/reset")
    wait_until(lambda: resident_mib(server) < full - 8)
