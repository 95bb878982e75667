"""Sends the same random requests to Dowser and to dynoxide, and compares the answers."""

from __future__ import annotations

import json
import sys

from bench.differential import ROUNDS, SEED, Dice, Tally, rewritten, text
from bench.dynamodb_data import Call, first_request, prepare, send
from bench.harness import Connection, Json, Peer, dowser, started
from bench.peers import dynamodb_emulators
from bench.random_dynamodb import INDEXES, Requests

CALLS = 500
KEY = ("pk", "sk")
UNORDERED = {"SS", "NS", "BS"}


def comparable(fields: Json) -> Json:
    """With sets sorted, and without the wording of errors, which differs between regions."""
    return {
        name: sorted(field) if name in UNORDERED else field
        for name, field in fields.items()
        if name.lower() != "message"
    }


def ask(connection: Connection, call: Call) -> Json:
    _, body = connection.exchange(prepare(connection, call))
    answer: Json = rewritten(json.loads(body), comparable)
    if "__type" in answer:
        answer["error"] = answer.pop("__type").split("#")[1]
    return answer


def read_all(connection: Connection, call: Call) -> Json:
    """Every page. Hash order is each server's own, and so is where it makes a page end."""
    operation, request = call
    pages = [ask(connection, call)]
    while last := pages[-1].get("LastEvaluatedKey"):
        pages.append(ask(connection, (operation, request | {"ExclusiveStartKey": last})))
    if "error" in pages[-1]:
        return pages[-1]
    if operation == "Query" and "IndexName" not in request:
        return {"pages": pages}
    items = [item for page in pages for item in page.get("Items", [])]
    whole: Json = {total: sum(page[total] for page in pages) for total in ("Count", "ScannedCount")}
    if operation == "Query":
        whole["order"] = [item[INDEXES[request["IndexName"]][1]] for item in items]
    # dynoxide charges these reads of a local index differently.
    may_fetch = request.get("Select") == "ALL_ATTRIBUTES"
    mischarged = request.get("IndexName") == "local" and (operation == "Scan" or may_fetch)
    if "Limit" not in request and not mischarged:
        whole["ConsumedCapacity"] = pages[0]["ConsumedCapacity"]
    return whole | {"Items": sorted(items, key=text), "pages": len(pages)}


def answer_to(connection: Connection, call: Call) -> Json:
    if call[0] in ("Query", "Scan"):
        return read_all(connection, call)
    answer = ask(connection, call)
    if call[0] == "BatchGetItem":
        for items in answer.get("Responses", {}).values():
            items.sort(key=text)
    if call[0] == "TransactGetItems" and "Projection" in str(call[1]):
        for response in answer["Responses"]:
            for name in KEY:  # dynoxide adds them to every projection.
                response.get("Item", {}).pop(name, None)
    only_key = answer.get("Attributes", {}).keys() == set(KEY)
    if call[1].get("ReturnValues") == "ALL_OLD" and only_key:
        del answer["Attributes"]  # dynoxide's answer for an item that was not there.
    return answer


def run_round(tally: Tally, ours: Connection, theirs: Connection, requests: Requests) -> None:
    creation = requests.create_table()
    for connection in (ours, theirs):
        send(connection, creation)
    for _ in range(CALLS):
        call = requests.call()
        tally.compare(call[0], call[1], answer_to(ours, call), answer_to(theirs, call))
        if "Get" not in call[0] and call[0] not in ("Query", "Scan"):
            compare_tables(tally, ours, theirs, requests.table, call)


def compare_tables(
    tally: Tally, ours: Connection, theirs: Connection, table: Json, write: Call
) -> None:
    """Items that differ are deleted, so that one disagreement does not breed others."""
    mine, other = (
        {text(item) for item in ask(connection, ("Scan", table))["Items"]}
        for connection in (ours, theirs)
    )
    only = [{"Items": [json.loads(item) for item in part]} for part in (mine - other, other - mine)]
    tally.compare("The table after a write", write, *only)
    for item in map(json.loads, mine ^ other):
        for connection in (ours, theirs):
            send(connection, ("DeleteItem", table | {"Key": {n: item[n] for n in KEY}}))


def agrees_with(peer: Peer) -> bool:
    tally = Tally(peer.name)
    with started(dowser(), first_request) as ours, started(peer, first_request) as theirs:
        for n in range(ROUNDS):
            requests = Requests(Dice(f"{SEED} {n}"), f"round-{n}")
            run_round(tally, ours.connection, theirs.connection, requests)
    return tally.report()


if __name__ == "__main__":
    sys.exit(not all(agrees_with(peer) for peer in dynamodb_emulators() if peer.name == "dynoxide"))
