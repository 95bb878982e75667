"""Sends a Datastore call, written as REST JSON, in each of the three ways that clients do."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import grpc
from google.cloud.datastore_v1 import types
from google.protobuf import json_format

from bench.datastore_data import PROJECT, PROJECT_ID
from bench.grpc_connection import GrpcConnection
from bench.harness import Connection, Json, Running

OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1)]  # Channels otherwise share one.


def method_name(verb: str) -> str:
    return verb[0].upper() + verb[1:]


def grpc_method(verb: str) -> str:
    return f"/google.datastore.v1.Datastore/{method_name(verb)}"


def encode(verb: str, body: Json) -> bytes:
    request = getattr(types, f"{method_name(verb)}Request").pb()(project_id=PROJECT_ID)
    return bytes(json_format.Parse(json.dumps(body), request).SerializeToString())


def decode(verb: str, answer: bytes) -> Any:
    response = getattr(types, f"{method_name(verb)}Response").pb()
    return json_format.MessageToDict(response.FromString(answer))


class Transport(ABC):
    name: str

    @abstractmethod
    def prepare(self, verb: str, body: Json) -> Callable[[], bytes]:
        """A function that makes the call, returns the undecoded answer, and raises on an error."""

    def ask(self, verb: str, body: Json) -> Any:
        """Makes the call, and returns the answer as REST JSON spells it."""
        return decode(verb, self.prepare(verb, body)())


class Rest(Transport):
    name = "REST"

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def prepare(self, verb: str, body: Json) -> Callable[[], bytes]:
        return partial(self._connection.send, self._connection.prepare(f"{PROJECT}:{verb}", body))

    def ask(self, verb: str, body: Json) -> Any:
        return json.loads(self.prepare(verb, body)())


class HttpProtobuf(Transport):
    """What Google's Java client sends."""

    name = "HTTP protobuf"

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def prepare(self, verb: str, body: Json) -> Callable[[], bytes]:
        headers = {"Content-Type": "application/x-protobuf"}
        request = self._connection.prepare(f"{PROJECT}:{verb}", encode(verb, body), headers)
        return partial(self._connection.send, request)


class Grpc(Transport):
    """Answers are checked through grpcio, and timed through a client as lean as the others."""

    name = "gRPC"

    def __init__(self, channel: grpc.Channel, port: int) -> None:
        self._channel = channel
        self._connection_for = cache(lambda verb: GrpcConnection(port, grpc_method(verb)))

    def prepare(self, verb: str, body: Json) -> Callable[[], bytes]:
        return partial(self._connection_for(verb).call, encode(verb, body))

    def ask(self, verb: str, body: Json) -> Any:
        return decode(verb, self._channel.unary_unary(grpc_method(verb))(encode(verb, body)))


def open_channel(server: Running) -> grpc.Channel:
    return grpc.insecure_channel(f"127.0.0.1:{server.port}", OWN_CONNECTION)


@contextmanager
def transports(server: Running) -> Iterator[list[Transport]]:
    with open_channel(server) as channel:
        yield [Rest(server.connection), HttpProtobuf(server.connection), Grpc(channel, server.port)]
