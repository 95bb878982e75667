"""Memory under a loop of puts, queries and deletes on a bounded data set; then CPU when idle."""

from __future__ import annotations

import json
import time

from bench.apis import APIS, Api
from bench.harness import ROUNDS, Peer, Running, peaks_by_fifth, repeat, sized, started
from bench.tables import Figure, Figures, print_columns

ROWS = 1000
BATCH = 25
SECONDS = 15  # Well past the filling of Dowser's history behind `read_time`.
SAMPLES = 50
IDLE_MS = sized(1000)


def churn(api: Api, server: Running) -> Figures:
    """Each step puts new keys and deletes the oldest, so no key is ever used again."""
    connection = server.connection

    def step(n: int) -> None:
        oldest, fresh = n * BATCH, n * BATCH + ROWS
        connection.send(api.put(connection, range(fresh, fresh + BATCH), ROWS))
        connection.send(api.delete(connection, range(oldest, oldest + BATCH)))
        found = api.numbers_in(json.loads(connection.send(api.query_20(connection, n, ROWS))))
        assert len(found) == 20 and min(found) >= oldest + BATCH

    api.load(connection, ROWS)
    steps, memory = 0, []
    for _ in range(SAMPLES):
        steps = repeat(step, SECONDS / SAMPLES, steps)
        memory.append(server.memory_mb().median)
    figures = {f"{api.rows.capitalize()} put and deleted": Figure(steps * BATCH)}
    for fifth, peak in enumerate(peaks_by_fifth(memory), start=1):
        figures[f"Peak MB in fifth {fifth} of the run"] = Figure(peak)
    return figures


def idle_us(server: Running) -> Figure:
    """The CPU time in one second, with a connection open. One more round lets work finish."""
    samples = []
    for _ in range(ROUNDS + 1):
        before = server.cpu_seconds()
        time.sleep(IDLE_MS / 1000)
        samples.append((server.cpu_seconds() - before) * 1e9 / IDLE_MS)
    return Figure.of(samples[1:])


def measure(api: Api, peer: Peer) -> Figures:
    with started(peer, api.first_request) as server:
        return churn(api, server) | {"Idle afterwards, CPU µs a second": idle_us(server)}


def main() -> None:
    for api in APIS:
        results = {peer.name: measure(api, peer) for peer in api.servers()}
        print_columns(f"{ROWS:,} {api.rows} at a time", results)


if __name__ == "__main__":
    main()
