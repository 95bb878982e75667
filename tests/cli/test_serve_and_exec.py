import json
import os
import pty
import shlex
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.program import DOWSER, is_running, offline_environment, run, wait_until

PRINT_ENVIRONMENT = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]


def start_exec(folder, script):
    """Runs a shell script under exec, until it has printed its first line."""
    process = subprocess.Popen(
        [DOWSER, "exec", "--", "sh", "-c", script],
        cwd=folder,
        env=offline_environment(TMPDIR=str(folder)),
        stdout=subprocess.PIPE,
        text=True,
        process_group=0,
    )
    return process, process.stdout.readline().strip()


def test_a_taken_port_is_a_clear_error(server, tmp_path):
    second = run(tmp_path, "serve", "--port", str(server.port))
    assert second.returncode == 2
    assert f"port {server.port}: the port is already in use" in second.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_summarises_and_exits_0(server, stop):
    server.datastore("runQuery", {"gqlQuery": {"queryString": "SELECT * FROM K ORDER BY a, b"}})
    server.process.send_signal(stop)
    assert server.process.wait(timeout=30) == 0
    assert "1 Datastore query shape seen, 1 index added" in server.output()


def test_localhost_is_both_loopback_addresses(serve):
    server = serve("--host-port", "localhost:0")
    socket.create_connection(("127.0.0.1", server.port)).close()
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    socket.create_connection(("::1", server.port)).close()


def test_a_host_name_is_looked_up(serve, tmp_path):
    # Dowser itself knows only the spelling in lower case.
    server = serve("--host-port", "LOCALHOST:0", "--allow-files", tmp_path)
    exported = run(tmp_path, "export", "--url", f"http://LOCALHOST:{server.port}", "all.jsonl")
    assert exported.returncode == 0, exported.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["serve", "--port", "70000"],
        ["serve", "--host-port", "localhost:http"],
        ["serve", "--lock-wait", "soon"],
        ["serve", "--auto-id-policy", "random"],
        ["exec"],
        ["exec", "--require-indices", "--", "true"],
        [],
    ],
)
def test_bad_usage_is_exit_2(tmp_path, arguments):
    result = run(tmp_path, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr


def test_env_can_be_evaluated(tmp_path):
    exports = run(tmp_path, "env", "--port", "1234", GOOGLE_CLOUD_PROJECT="it's $mine").stdout
    script = f"{exports}\n{shlex.join(PRINT_ENVIRONMENT)}"
    environment = json.loads(subprocess.check_output(["sh", "-c", script], env={}))
    assert environment["DATASTORE_EMULATOR_HOST"] == "127.0.0.1:1234"
    assert environment["AWS_ENDPOINT_URL_DYNAMODB"] == "http://127.0.0.1:1234"
    assert environment["DATASTORE_PROJECT_ID"] == "it's $mine"


@pytest.mark.parametrize(
    ("command", "status"),
    [(["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -KILL $$"], 137), (["no-such-program"], 127)],
)
def test_exec_exits_as_its_command_does(tmp_path, command, status):
    assert run(tmp_path, "exec", "--", *command).returncode == status


def test_the_commands_arguments_are_left_alone(tmp_path):
    words = ["--help", "", "[a,b]", "serve", "--", "%%", "a b", "--port=1"]
    result = run(tmp_path, "exec", "--", "printf", "%s\\n", *words)
    assert result.stdout.splitlines() == words


def test_a_refusal_fails_exec_even_if_the_command_swallows_it(tmp_path):
    script = (
        "import http.client, os;"
        "c = http.client.HTTPConnection(os.environ['DATASTORE_EMULATOR_HOST']);"
        "c.request('POST', '/v1/projects/p:runQuery', os.environ['QUERY']); c.getresponse()"
    )
    query = json.dumps({"gqlQuery": {"queryString": "SELECT * FROM K ORDER BY a, b"}})
    result = run(
        tmp_path, "exec", "--require-indexes", "--", sys.executable, "-c", script, QUERY=query
    )
    assert result.returncode == 1
    assert "K(a, b)" in result.stderr


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_exec_passes_signals_on(tmp_path, sent):
    process, _ = start_exec(
        tmp_path, f"trap 'exit 9' {sent.value}; echo ready; while :; do sleep 0.01; done"
    )
    process.send_signal(sent)
    assert process.wait(timeout=30) == 9


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_exec_dies_of_the_signal_that_ends_its_command(tmp_path, send, sent):
    process, _ = start_exec(tmp_path, "echo ready; exec sleep 300")
    send(process.pid, sent)
    assert process.wait(timeout=30) == -sent
    assert not list(tmp_path.glob("dowser-*"))


def test_a_signal_to_the_group_reaches_the_command_once(tmp_path):
    # The second signal goes by way of exec alone, so it arrives after any copy of the first.
    script = (
        "import signal; s = {signal.SIGINT, signal.SIGUSR1};"
        "signal.pthread_sigmask(signal.SIG_BLOCK, s); print('ready', flush=True)\n"
        "while signal.sigwait(s) == signal.SIGINT: print('interrupted', flush=True)"
    )
    process, _ = start_exec(tmp_path, "exec " + shlex.join([sys.executable, "-c", script]))
    os.killpg(process.pid, signal.SIGINT)
    assert process.stdout.readline() == "interrupted\n"
    process.send_signal(signal.SIGUSR1)
    assert process.stdout.read() == ""
    assert process.wait(timeout=30) == 0


def test_the_command_has_the_terminal_and_gets_one_ctrl_c(tmp_path):
    script = (
        "import signal, time; hits = []; signal.signal(signal.SIGINT, lambda *_: hits.append(1));"
        "print('ready', flush=True); line = input(); time.sleep(0.2);"
        "print(f'<{line} {len(hits)}>')"
    )
    pid, terminal = pty.fork()
    if pid == 0:
        os.chdir(tmp_path)
        os.execv(DOWSER, [DOWSER, "exec", "--", sys.executable, "-c", script])
    shown = b""
    for awaited, typed in [(b"ready", b"\x03"), (b"^C", b"typed\n"), (b">", b"")]:
        while awaited not in shown:
            shown += os.read(terminal, 1000)
        os.write(terminal, typed)
    assert b"<typed 1>" in shown
    assert os.waitpid(pid, 0)[1] == 0
    os.close(terminal)


def test_exec_leaves_no_orphan(tmp_path):
    process, orphan = start_exec(tmp_path, "sh -c 'sleep 300 & echo $!; wait' & sleep 0.1")
    assert process.wait(timeout=30) == 0
    wait_until(lambda: not is_running(orphan))


def test_the_command_ends_if_exec_is_killed(tmp_path):
    process, command = start_exec(tmp_path, "echo $$; exec sleep 300")
    process.kill()
    process.wait()
    wait_until(lambda: not is_running(command))


def test_exec_leaves_alone_the_children_that_it_inherits(tmp_path):
    script = f"exec {DOWSER} exec -- true 2> >(sleep 0.1; cat)"
    printed = subprocess.check_output(["bash", "-c", script], cwd=tmp_path, text=True)
    assert "no request arrived" in printed


def test_a_fresh_log_never_replaces_another_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine\n")
    result = run(tmp_path, "exec", "--shape-log", "notes.txt", "--fresh-log", "--", "true")
    assert "not a shape log" in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine\n"


def test_the_variables_of_a_kubernetes_service_are_not_options(tmp_path):
    assert run(tmp_path, "exec", "--", "true", DOWSER_PORT="tcp://127.0.0.1:1").returncode == 0
