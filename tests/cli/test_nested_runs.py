"""The gate holds wherever the tests run, and however many Dowsers stand between it and them."""

import json
import sys

import pytest

from tests.support.program import DOWSER, run

QUERY = json.dumps({"gqlQuery": {"queryString": "SELECT * FROM K ORDER BY a, b"}})
ASK = [
    sys.executable,
    "-c",
    "import http.client, os;"
    "c = http.client.HTTPConnection(os.environ['DATASTORE_EMULATOR_HOST']);"
    f"c.request('POST', '/v1/projects/p:runQuery', {QUERY!r}); c.getresponse()",
]
INNER = [str(DOWSER), "exec", "--", *ASK]


def in_folder(folder, command):
    return ["sh", "-c", f'cd {folder} && "$@"', "sh", *command]


def swallowed(command):
    return ["sh", "-c", '"$@" || true', "sh", *command]


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command", [INNER, swallowed(INNER), swallowed([str(DOWSER), "exec", "--", *swallowed(INNER)])]
)
def test_an_inner_exec_keeps_the_gate(tmp_path, command):
    result = run(tmp_path, "exec", "--require-indexes", "--", *command)
    assert result.returncode == 1
    assert "no request arrived" not in result.stderr
    assert not (tmp_path / "index.yaml").exists()
    assert run(tmp_path, "check").returncode == 1


def test_an_inner_exec_writes_the_outer_ones_files(tmp_path):
    (tmp_path / "package").mkdir()
    named = ["--index-file", "named.yaml", "--shape-log", "named.jsonl"]
    assert run(tmp_path, "exec", *named, "--", *in_folder("package", INNER)).returncode == 0
    assert files(tmp_path) == {"named.yaml", "named.jsonl"}

    assert run(tmp_path, "exec", "--", *in_folder("package", INNER)).returncode == 0
    assert "kind: K" in (tmp_path / "index.yaml").read_text()
    assert not files(tmp_path / "package")


def test_an_inner_exec_does_not_empty_a_fresh_log_again(tmp_path):
    script = ["sh", "-c", f'"$@" && {DOWSER} exec -- true', "sh", *INNER]
    run(tmp_path, "exec", "--no-index-updates", "--", *script, DOWSER_FRESH_LOG="true")
    assert "K(a, b)" in run(tmp_path, "check").stdout


def test_the_default_files_are_beside_dowser_yaml(tmp_path):
    below = tmp_path / "a" / "b"
    below.mkdir(parents=True)
    (tmp_path / "dowser.yaml").write_text("index-quota: 200\n")
    run(below, "exec", "--no-index-updates", "--", *ASK)
    assert run(below, "check").returncode == 1
    run(below, "exec", "--", *ASK)
    assert run(below, "check").returncode == 0
    assert "kind: K" in (tmp_path / "index.yaml").read_text()
    assert not files(below)


def test_a_folder_with_an_index_file_keeps_its_own(tmp_path):
    below = tmp_path / "app"
    below.mkdir()
    (below / "index.yaml").write_text("indexes:\n")
    (tmp_path / "dowser.yaml").write_text("index-quota: 200\n")
    run(below, "exec", "--", *ASK)
    assert "kind: K" in (below / "index.yaml").read_text()
    assert {path.name for path in tmp_path.iterdir()} == {"app", "dowser.yaml"}


def test_a_shard_without_requests_does_not_fail_the_merged_check(tmp_path):
    run(tmp_path, "exec", "--shape-log", "1.jsonl", "--", *ASK)
    run(tmp_path, "exec", "--shape-log", "2.jsonl", "--", "true")
    assert (
        run(tmp_path, "check", "--shape-log", "1.jsonl", "--shape-log", "2.jsonl").returncode == 0
    )
    assert (
        run(tmp_path, "check", "--shape-log", "1.jsonl", "--shape-log", "3.jsonl").returncode == 2
    )


def test_a_check_with_nothing_to_check_is_exit_2(tmp_path):
    assert run(tmp_path, "check").returncode == 2
    run(tmp_path, "exec", "--", "true")
    result = run(tmp_path, "check")
    assert (result.returncode, result.stdout) == (2, "")
    assert "nothing to check" in result.stderr
