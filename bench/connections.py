"""What reading one entity or item costs with 1 connection and with 256, all of them busy."""

from __future__ import annotations

import json
from contextlib import ExitStack, closing

from bench.apis import APIS, DATASTORE, Api
from bench.datastore_data import key
from bench.datastore_transports import decode, encode, grpc_method, open_channel
from bench.harness import Connection, Peer, Running, Step, repeat, scattered, started
from bench.tables import Figure, Figures, print_comparison

ROWS = 5000
MANY = 256


def http_step(api: Api, server: Running, numbers: list[int], opened: ExitStack) -> Step:
    """Reads each row on a connection of its own, and sends all requests before any is read."""
    connections = [opened.enter_context(closing(Connection(server.port))) for _ in numbers]
    requests = [api.get(server.connection, number) for number in numbers]

    def step(_: int) -> list[tuple[int, bytes]]:
        for connection, request in zip(connections, requests, strict=True):
            connection.write(request)
        answers = [connection.read() for connection in connections]
        assert all(status == 200 for status, _ in answers)
        return answers

    assert [api.numbers_in(json.loads(body))[0] for _, body in step(0)] == numbers
    return step


def grpc_step(api: Api, server: Running, numbers: list[int], opened: ExitStack) -> Step:
    """The same for Datastore over gRPC."""
    channels = [opened.enter_context(open_channel(server)) for _ in numbers]
    calls = [channel.unary_unary(grpc_method("lookup")) for channel in channels]
    requests = [encode("lookup", {"keys": [key(number)]}) for number in numbers]

    def step(_: int) -> list[bytes]:
        pending = [call.future(request) for call, request in zip(calls, requests, strict=True)]
        return [answer.result() for answer in pending]

    assert [api.numbers_in(decode("lookup", answer))[0] for answer in step(0)] == numbers
    return step


def measure(api: Api, peer: Peer) -> Figures:
    makers = {"HTTP/1.1": http_step} | ({"gRPC": grpc_step} if api is DATASTORE else {})
    seconds = 1 if api is DATASTORE and not peer.is_dowser else 0.3  # A JVM needs time to warm up.
    figures = {}
    with started(peer, api.first_request) as server:
        api.load(server.connection, ROWS)
        for protocol, make_step in makers.items():
            for count in (1, MANY):
                with ExitStack() as opened:
                    step = make_step(api, server, scattered(ROWS, count), opened)
                    repeat(step, 4 * seconds)
                    cpu = server.cpu_us(step, seconds)
                    label = f"{count} over {protocol}"
                    figures[f"{label}, CPU µs"] = Figure(cpu.median / count, cpu.spread)
                    figures[f"{label}, memory in MB"] = server.memory_mb()
    return figures


def main() -> None:
    for api in APIS:
        results = {peer.name: measure(api, peer) for peer in api.servers()}
        print_comparison(f"{api.name}'s connections", results)


if __name__ == "__main__":
    main()
