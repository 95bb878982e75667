"""Sends the same random requests to Dowser and to Google's emulators, and compares the answers."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench.datastore_data import first_lookup
from bench.differential import ROUNDS, SEED, Dice, Tally, rewritten, text
from bench.harness import Connection, Json, Peer, dowser, started
from bench.peers import google_emulators
from bench.random_datastore import Query, Requests

COMMITS = 40
QUERIES = 100
UNCOMPARED = {"partitionId", "version", "createTime", "updateTime", "cursor"}


def comparable(fields: Json) -> Json:
    """Without the fields that differ between any two servers, and those that are empty."""
    return {
        name: field
        for name, field in fields.items()
        if name not in UNCOMPARED and (field not in ([], {}, False) or name.endswith("Value"))
    }


@dataclass(frozen=True)
class Project:
    connection: Connection
    name: str

    def call(self, verb: str, body: Json) -> Json:
        request = self.connection.prepare(f"/v1/projects/{self.name}:{verb}", body)
        answer: Json = json.loads(self.connection.exchange(request)[1])
        return {"error": answer["error"]["status"]} if "error" in answer else answer

    def commit(self, mutations: list[Json]) -> Json:
        transaction = self.call("beginTransaction", {})
        answer = self.call("commit", transaction | {"mutations": mutations})
        if "error" in answer:
            self.call("rollback", transaction)
            return answer
        return {"results": rewritten(answer["mutationResults"], comparable)}

    def lookup(self, keys: list[Json]) -> Json:
        answer = rewritten(self.call("lookup", {"keys": keys}), comparable)
        return {part: sorted(answer.get(part, []), key=text) for part in ("found", "missing")}

    def query(self, asked: Query) -> Json:
        """Cursors are opaque, so each server is given its own."""
        pages: list[object] = []

        def read(**fields: object) -> str | None:
            answer = self.call("runQuery", {"query": asked.query | fields})
            batch = answer.get("batch", {})
            results = [
                rewritten(result["entity"], comparable) for result in batch.get("entityResults", [])
            ]
            if not results:
                pages.append(answer.get("error"))
                return None
            pages.append([batch.get("skippedResults", 0), batch["entityResultType"], results])
            return str(batch["endCursor"])

        first = read()
        if asked.paged and first and (second := read(startCursor=first, offset=0)):
            read(startCursor=second, offset=1)
            read(startCursor=first, endCursor=second, offset=0, limit=100)
        return {"error": pages[0]} if isinstance(pages[0], str) else {"pages": pages}

    def aggregate(self, aggregation: Json) -> Json:
        answer = self.call("runAggregationQuery", {"aggregationQuery": aggregation})
        return answer if "error" in answer else {"results": answer["batch"]["aggregationResults"]}


def run_round(tally: Tally, ours: Project, theirs: Project, requests: Requests) -> None:
    def compare(kind: str, method: Callable[[Project, Any], Json], request: object) -> bool:
        return tally.compare(kind, request, method(ours, request), method(theirs, request))

    for _ in range(COMMITS):
        keys = list({text(key): key for key in (requests.key(), requests.key())}.values())
        committed = compare("Commit", Project.commit, [requests.mutation(key) for key in keys])
        if not (compare("Lookup", Project.lookup, keys) and committed):
            for project in (ours, theirs):  # So that one disagreement does not breed others.
                project.commit([{"delete": key} for key in keys])
    for _ in range(QUERIES):
        compare("Query", Project.query, requests.query())
        if requests.modern and requests.dice.chance(0.3):
            compare("Aggregation", Project.aggregate, requests.aggregation())


def agrees_with(peer: Peer) -> bool:
    tally = Tally(peer.name)
    with (
        started(dowser("--no-index-updates"), first_lookup) as ours,
        started(peer, first_lookup) as theirs,
    ):
        for n in range(ROUNDS):
            requests = Requests(Dice(f"{SEED} {n}"), modern=peer.name.startswith("Firestore"))
            name = f"round-{n}"
            run_round(
                tally, Project(ours.connection, name), Project(theirs.connection, name), requests
            )
    return tally.report()


if __name__ == "__main__":
    sys.exit(not all([agrees_with(peer) for peer in google_emulators()]))
