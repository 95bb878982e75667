"""Hundreds of kinds, batches of 500 and transactions, beside Google's emulators."""

from __future__ import annotations

from bench import datastore_data as data
from bench.datastore_comparison import Operation, compare
from bench.datastore_transports import Transport
from bench.harness import Connection, Json, Step, in_turn, scattered

KINDS = 500
PER_KIND = 10
BATCH = 500
TASKS = 4 * BATCH


def kind(number: int) -> str:
    return f"Kind{number % KINDS}"


def of_many_kinds(number: int, revision: int = 0) -> Json:
    task = data.task(number, KINDS * PER_KIND, revision)
    return task | {"key": data.key(number, kind(number))}


def load(connection: Connection) -> None:
    data.load(connection, TASKS)
    for first in range(0, KINDS * PER_KIND, BATCH):
        batch = map(of_many_kinds, range(first, first + BATCH))
        connection.post(f"{data.PROJECT}:commit", data.upsert(*batch))


def lookup_across_kinds(transport: Transport) -> Step:
    requests = [{"keys": [data.key(n, kind(n))]} for n in scattered(KINDS * PER_KIND, 2 * KINDS)]
    assert transport.ask("lookup", requests[1])["found"]
    return in_turn([transport.prepare("lookup", request) for request in requests])


def query_across_kinds(transport: Transport) -> Step:
    order = [{"property": {"name": "rank"}}]
    requests = [{"query": {"kind": [{"name": kind(n)}], "order": order}} for n in range(KINDS)]
    found = data.entities(transport.ask("runQuery", requests[0]))
    ranks = [data.integer(entity, "rank") for entity in found]
    assert len(ranks) == PER_KIND and ranks == sorted(ranks)
    return in_turn([transport.prepare("runQuery", request) for request in requests])


def list_kinds(transport: Transport) -> Step:
    """The first 300, which every server returns in one batch."""
    request = {"query": {"kind": [{"name": "__kind__"}], "limit": 300}}
    assert len(data.entities(transport.ask("runQuery", request))) == 300
    return in_turn([transport.prepare("runQuery", request)])


def checked_commits(transport: Transport, batches: list[list[Json]]) -> Step:
    last = batches[-1][-1]
    transport.ask("commit", data.upsert(*batches[-1]))
    [found] = transport.ask("lookup", {"keys": [last["key"]]})["found"]
    assert found["entity"]["properties"] == last["properties"]
    return in_turn([transport.prepare("commit", data.upsert(*batch)) for batch in batches])


def upsert_across_kinds(transport: Transport) -> Step:
    batches = [[of_many_kinds(n, revision)] for revision in (1, 2) for n in range(KINDS)]
    return checked_commits(transport, batches)


def commit_batch(transport: Transport) -> Step:
    batches = [[data.task(n, TASKS, revision) for n in range(BATCH)] for revision in (1, 2)]
    return checked_commits(transport, batches)


def transaction(transport: Transport) -> Step:
    """Begins, reads two tasks, and commits their next revisions."""

    def step(n: int) -> list[int]:
        begun = transport.ask("beginTransaction", {})
        keys = [data.key(number % TASKS) for number in (2 * n, 2 * n + 1)]
        found = transport.ask("lookup", {"keys": keys, "readOptions": begun})["found"]
        tasks = [result["entity"] for result in found]
        revisions = [data.integer(task, "revision") for task in tasks]
        for task, revision in zip(tasks, revisions, strict=True):
            task["properties"]["revision"] = {"integerValue": str(revision + 1)}
        transport.ask("commit", data.upsert(*tasks) | begun | {"mode": "TRANSACTIONAL"})
        return revisions

    before, after = step(0), step(0)
    assert sum(after) == sum(before) + 2
    return step


OPERATIONS: dict[str, Operation] = {
    f"Lookup, across {KINDS} kinds": lookup_across_kinds,
    f"Query of {PER_KIND}, across {KINDS} kinds": query_across_kinds,
    f"Upsert, across {KINDS} kinds": upsert_across_kinds,
    "List of 300 kinds": list_kinds,
    f"Commit of {BATCH}": commit_batch,
    "Begin, read two and commit": transaction,
}

if __name__ == "__main__":
    compare(OPERATIONS, load, peer_seconds=0.35)
