"""A client of the control API."""

import json
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection
from typing import Any, Literal, TypedDict
from urllib.parse import quote, urlsplit

Api = Literal["datastore", "dynamodb"]
FaultName = Literal[
    "contention",
    "unavailable",
    "throttle",
    "latency",
    "deferred",
    "unprocessed",
    "short-batch",
    "lag",
]


class Finding(TypedDict):
    rule: str
    severity: Literal["error", "warning", "note"]
    api: Api
    subject: str
    message: str
    evidence: dict[str, Any]
    fix: dict[str, Any]


class DowserError(Exception):
    """Dowser refused a call, did not start, or ended badly."""


class Database:
    """A Dowser's data: all of it, or the Datastore project and AWS access key named `worker`."""

    def __init__(self, url: str, worker: str | None = None) -> None:
        self.url = url
        self.worker = worker
        self._scope = {"project": worker, "access_key": worker}

    def reset(self) -> None:
        """Returns to the data at the start: `--tables` and `--seed`, otherwise nothing."""
        self._send("POST", "/reset", self._scope)

    def checkpoint(self, name: str) -> None:
        """Remembers the present data."""
        self._send("PUT", self._checkpoint_path(name))

    def restore(self, name: str) -> None:
        """Returns to a checkpoint."""
        # Without from_project, a worker that had no entities would be given another's.
        scope = self._scope | {"from_project": self.worker}
        self._send("POST", f"{self._checkpoint_path(name)}/restore", scope)

    def add_fault(
        self,
        fault: FaultName,
        *,
        api: Api | None = None,
        operation: str | None = None,
        kind: str | None = None,
        table: str | None = None,
        count: int | None = None,
        probability: float | None = None,
        seed: int | None = None,
        size: int | None = None,
        milliseconds: int | None = None,
    ) -> None:
        """Adds a fault rule; the arguments are the control API's."""
        rule = {
            "fault": fault,
            "api": api,
            "operation": operation,
            "kind": kind,
            "table": table,
            "count": count,
            "probability": probability,
            "seed": seed,
            "size": size,
            "milliseconds": milliseconds,
        }
        # A worker's rule belongs to one API, and Dowser refuses it for an API that it does not fit.
        scopes = [{name: self.worker} for name in self._scope] if self.worker else [{}]
        refusals = []
        for scope in scopes:
            try:
                self._send("POST", "/_dowser/api/faults", {**rule, **scope})
            except DowserError as error:
                refusals.append(str(error))
        if len(refusals) == len(scopes):
            raise DowserError("\n".join(dict.fromkeys(refusals)))

    def clear_faults(self) -> None:
        self._send("DELETE", "/_dowser/api/faults", self._scope)

    def advance_clock(self, seconds: float) -> None:
        """Moves time on for good, and for every worker."""
        self._send("POST", "/_dowser/api/clock", {"advance_seconds": seconds})

    def findings(self) -> list[Finding]:
        """What the advisor has found so far, in every worker's requests."""
        findings: list[Finding] = json.loads(self._send("GET", "/_dowser/api/report"))["findings"]
        return findings

    def _checkpoint_path(self, name: str) -> str:
        own = f"{self.worker}.{name}" if self.worker else name
        return f"/_dowser/api/checkpoints/{quote(own, safe='')}"

    def _send(self, method: str, path: str, message: Mapping[str, object] | None = None) -> str:
        given = {name: value for name, value in (message or {}).items() if value is not None}
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as connection:
            connection.request(method, path, json.dumps(given) if given else None)
            response = connection.getresponse()
            answer = response.read().decode()
        if response.status != 200:
            raise DowserError(f"Dowser refused {method} {path}: {answer}")
        return answer
