"""Google's App Engine servers, and the SDK's Python library as a client of them and of Dowser."""

from __future__ import annotations

import fcntl
import os
import socket
import struct
import sys
from pathlib import Path
from typing import Any

from google.appengine.api import apiproxy_stub, apiproxy_stub_map, datastore
from google.appengine.ext.remote_api import remote_api_bytes_pb2 as remote_api
from google.appengine.runtime import apiproxy_errors

from bench.harness import Connection, Peer
from bench.peers import sdk_platform

APP = "dev~bench"


def keep_to_loopback() -> None:
    """Starts this program again with no network, as Google's servers look for a metadata server."""
    if "BENCH_ON_LOOPBACK" not in os.environ:
        command = ["unshare", "--map-root-user", "--net", *sys.orig_argv]
        os.execvpe(command[0], command, os.environ | {"BENCH_ON_LOOPBACK": "1"})
    del os.environ["PYTHONPATH"]  # They have another copy of the library.
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_interface_flags, struct.pack("16sH22x", b"lo", up))


def dev_appserver() -> list[str | Path]:
    """The Cloud SDK's command, or nothing. It brings its own libraries, and must see no others."""
    platform = sdk_platform()
    if platform and (script := platform / "google_appengine" / "dev_appserver.py").exists():
        return [sys.executable, "-S", script]
    print("Skipped: the Cloud SDK's dev_appserver.py is not installed.\n")
    return []


def google_api_server() -> list[Peer]:
    if not (script := dev_appserver()):
        return []
    options: list[str | Path] = [
        *("--application=bench", "--port=0", "--admin_port=0", "--api_host=127.0.0.1"),
        *("--automatic_restart=false", "--skip_sdk_update_check=true", "--storage_path=."),
        "--datastore_consistency_policy=consistent",
        ".",
    ]
    # It serves its API only for an app, and writes index.yaml into that app's folder.
    as_app = ["sh", "-c", 'echo "runtime: go124" >app.yaml && exec "$@"', "sh", *script]
    return [Peer("Google's API server", lambda port: [*as_app, f"--api_port={port}", *options])]


class Stub(apiproxy_stub.APIProxyStub):  # type: ignore[misc]
    """Sends the library's calls to one server, and keeps the last request for replaying."""

    def __init__(self, connection: Connection) -> None:
        super().__init__("datastore_v3")
        self._connection = connection
        self.last_request = b""

    def install(self) -> Stub:
        os.environ["GAE_APPLICATION"] = APP
        apiproxy_stub_map.apiproxy = apiproxy_stub_map.APIProxyStubMap(self)
        return self

    def MakeSyncCall(
        self, service: str, call: str, request: Any, response: Any, _: object = None
    ) -> None:
        envelope = remote_api.Request(
            service_name=service, method=call, request=request.SerializeToString()
        )
        self.last_request = self._connection.prepare(
            "/rpc_http", envelope.SerializeToString(), {"Content-Type": "application/octet-stream"}
        )
        answer = remote_api.Response.FromString(self._connection.send(self.last_request))
        if not answer.HasField("response"):
            error = answer.application_error
            raise apiproxy_errors.ApplicationError(error.code, error.detail)
        response.ParseFromString(answer.response)


def first_call(connection: Connection) -> None:
    Stub(connection).install()
    datastore.Get([datastore.Key.from_path("Task", 1)])
