"""HTTP/1.1 as clients of all kinds speak it."""

import gzip
import http.client
import json
import select
import socket

import pytest

LOOKUP = "/v1/projects/test:lookup"
KEY = {"path": [{"kind": "K", "id": "1"}]}
BODY = json.dumps({"keys": [KEY]}).encode()
UPSERT = {"mode": "NON_TRANSACTIONAL", "mutations": [{"upsert": {"key": KEY}}]}


class Raw:
    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=30)
        self.input = self.socket.makefile("rb")

    def send(self, path, *headers, body=b""):
        lines = [f"POST {path} HTTP/1.1", "Host: localhost", *headers, "", ""]
        self.socket.sendall("\r\n".join(lines).encode() + body)

    def post(self, path, body):
        self.send(path, f"Content-Length: {len(body)}", body=body)

    def receive(self):
        status = int(self.input.readline().split()[1])
        headers = http.client.parse_headers(self.input)
        return status, self.input.read(int(headers.get("Content-Length", 0)))


def test_the_endpoints_of_googles_emulator(serve):
    server = serve("--auto-id-policy", "sequential")
    assert "Dev App Server is now running." in server.output()
    assert f"export DATASTORE_EMULATOR_HOST={server.host}\n" in server.output()
    assert server.request("GET", "/")[1] == b"Ok\n"
    assert server.request("GET", "/nothing")[1] == b"Not Found\n"
    assert server.request("GET", "/reset")[0].status == 405

    for _ in range(2):
        keys = server.datastore("allocateIds", {"keys": [{"path": [{"kind": "K"}]}]})["keys"]
        assert keys[0]["path"] == KEY["path"]
        assert "missing" in server.datastore("lookup", {"keys": [KEY]})
        server.datastore("commit", UPSERT)
        assert server.request("POST", "/reset")[1] == b"Resetting...\n"

    assert server.request("POST", "/shutdown")[1] == b"Shutting down...\n"
    assert server.process.wait(timeout=30) == 0


def test_errors_come_in_the_form_of_the_request(server):
    assert server.datastore("commit", {}) == {
        "error": {
            "code": 400,
            "message": "transactional commit requires a transaction",
            "status": "INVALID_ARGUMENT",
        }
    }
    assert 'Unknown name "kies"' in server.datastore("lookup", {"kies": []})["error"]["message"]
    assert server.datastore("levitate", {})["error"]["status"] == "UNIMPLEMENTED"
    response, body = server.request(
        "POST", LOOKUP, b"\xff", {"Content-Type": "application/x-protobuf"}
    )
    assert (response.status, response.getheader("Content-Type")) == (400, "application/x-protobuf")
    assert body.startswith(b"\x08\x03") and body.endswith(b"Payload isn't valid for request.")


def test_the_admin_api_over_rest(server):
    properties = [{"name": name, "direction": "ASCENDING"} for name in "ab"]
    index = {"kind": "K", "ancestor": "NONE", "properties": properties}

    def call(method, path, body=b""):
        return json.loads(server.request(method, f"/v1/{path}", body)[1])

    operation = call("POST", "projects/test/indexes", json.dumps(index).encode())
    assert call("GET", operation["name"]) == operation
    [listed] = call("GET", "projects/test/indexes?pageSize=5")["indexes"]
    assert listed.items() >= index.items()
    assert "name: b" in (server.folder / "index.yaml").read_text()
    assert call("DELETE", f"projects/test/indexes/{listed['indexId']}")["done"]
    assert call("GET", "projects/test/indexes") == {}


def test_requests_may_be_pipelined_chunked_compressed_and_cut_anywhere(server):
    client = Raw(server)
    client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for _ in range(200):
        client.post(LOOKUP, BODY)
    client.send(LOOKUP, "Transfer-Encoding: chunked")
    for byte in b"5\r\n%s\r\n%x;x=y\r\n%s\r\n0\r\nTrailer: 1\r\n\r\n" % (
        BODY[:5],
        len(BODY) - 5,
        BODY[5:],
    ):
        client.socket.sendall(bytes([byte]))
    packed = gzip.compress(BODY)
    client.send(LOOKUP, "Content-Encoding: gzip", f"Content-Length: {len(packed)}", body=packed)
    for _ in range(202):
        status, body = client.receive()
        assert (status, json.loads(body)["missing"][0]["entity"]["key"]["path"]) == (
            200,
            KEY["path"],
        )


def test_expect_100_continue_is_answered_before_the_body(server):
    client = Raw(server)
    client.send(LOOKUP, "Expect: 100-continue", f"Content-Length: {len(BODY)}")
    assert client.receive()[0] == 100
    client.socket.sendall(BODY)
    assert client.receive()[0] == 200


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("Content-Length: 999999999", 413),
        ("Long: " + "x" * 70_000, 431),
        ("No colon", 400),
        ("Transfer-Encoding: gzip", 400),
    ],
    ids=["body", "header", "syntax", "framing"],
)
def test_bad_requests_are_refused_and_closed(server, header, status):
    client = Raw(server)
    client.send(LOOKUP, header)
    assert client.receive()[0] == status
    assert client.input.read() == b""


def test_headers_that_trickle_in_have_the_same_limit(server):
    client = Raw(server)
    client.socket.sendall(b"GET / HTTP/1.1\r\nX")
    for _ in range(30):
        client.socket.sendall(b": " + b"a" * 3000 + b"\r\nX")
        server.request("GET", "/")
    assert client.receive()[0] == 431


def test_half_sent_bodies_share_one_limit_that_spares_small_requests(server):
    clients = [Raw(server) for _ in range(9)]
    for client in clients:
        client.send(LOOKUP, f"Content-Length: {32 << 20}", body=bytes(30 << 20))
    [refused] = select.select([client.socket for client in clients], [], [], 30)[0]
    assert refused.recv(12) == b"HTTP/1.1 429"
    assert server.request("POST", LOOKUP, BODY)[0].status == 200


def test_spellings_that_http_allows(server):
    assert server.request("POST", f"{server.url}{LOOKUP}", BODY)[0].status == 200
    packed, header = gzip.compress(BODY), {"Content-Encoding": "GZIP"}
    assert server.request("POST", LOOKUP, packed, header)[0].status == 200
    assert server.request("POST", LOOKUP, packed * 2, header)[0].status == 400


def test_a_body_may_not_expand_without_bound(server):
    packed = gzip.compress(b" " * (40 << 20), 1)
    assert server.request("POST", LOOKUP, packed, {"Content-Encoding": "gzip"})[0].status == 413


def test_a_slow_reader_gets_everything_and_delays_nobody(server):
    text = {"stringValue": "x" * 1_000_000, "excludeFromIndexes": True}
    large = {"upsert": {"key": KEY, "properties": {"text": text}}}
    server.datastore("commit", UPSERT | {"mutations": [large]})
    slow = Raw(server)
    for _ in range(40):
        slow.post(LOOKUP, BODY)
    slow.socket.shutdown(socket.SHUT_WR)
    assert server.request("GET", "/")[0].status == 200
    assert all(len(slow.receive()[1]) > 1_000_000 for _ in range(40))


def test_a_parked_write_is_answered_later_or_dropped_with_its_client(serve):
    server = serve("--lock-wait", "1h")
    holding = server.datastore("lookup", {"keys": [KEY], "readOptions": {"newTransaction": {}}})
    patient, impatient = Raw(server), Raw(server)
    patient.post("/v1/projects/test:commit", json.dumps(UPSERT).encode())
    patient.post(LOOKUP, BODY)
    other = {"upsert": {"key": KEY, "properties": {"by": {"stringValue": "impatient"}}}}
    impatient.post("/v1/projects/test:commit", json.dumps(UPSERT | {"mutations": [other]}).encode())
    impatient.socket.shutdown(socket.SHUT_WR)
    assert impatient.input.read() == b""

    assert server.datastore("rollback", {"transaction": holding["transaction"]}) == {}
    assert patient.receive()[0] == 200
    assert "properties" not in json.loads(patient.receive()[1])["found"][0]["entity"]


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("POST", "/reset", {"Origin": "https://elsewhere.example"}, 403),
        ("POST", LOOKUP, {"Origin": "null"}, 403),
        ("POST", LOOKUP, {"Origin": "http://127.0.0.1.example"}, 403),
        ("POST", LOOKUP, {"Origin": "http://rebound.example", "Host": "rebound.example"}, 403),
        ("GET", "/_dowser/api/shapes", {"Host": "rebound.example:8081"}, 403),
        ("POST", "/reset", {"Origin": "http://localhost:3000"}, 403),
        ("POST", LOOKUP, {"Origin": "http://localhost:3000"}, 200),
        ("OPTIONS", LOOKUP, {"Origin": "http://[::1]:3000"}, 200),
        ("POST", LOOKUP, {"Origin": "https://allowed.example"}, 200),
        ("POST", LOOKUP, {"Host": "container"}, 200),
        ("GET", "/", {"Host": "container"}, 200),
        ("GET", "/_dowser/api/shapes", {"Host": "Named:8081"}, 200),
    ],
)
def test_pages_of_other_sites_are_refused(serve, method, path, headers, status):
    server = serve("--allow-origin", "https://allowed.example", "--allow-host", "named")
    response, _ = server.request(method, path, headers=headers)
    allowed = headers.get("Origin") if status == 200 else None
    assert (response.status, response.getheader("Access-Control-Allow-Origin")) == (status, allowed)


def test_unobserved_queries_leave_no_trace(server):
    query = json.dumps({"gqlQuery": {"queryString": "SELECT * FROM K ORDER BY a, b"}}).encode()
    response, _ = server.request(
        "POST", "/v1/projects/test:runQuery", query, {"X-Dowser-Unobserved": "1"}
    )
    assert (response.status, server.stop()) == (200, 0)
    assert list(server.folder.iterdir()) == []
