"""What becomes of the indexes that a run of tests has added, when it ends."""

import contextlib
import http.client
import itertools
import random

import pytest

from tests.support.advice import declare, declared, findings, index_of, put, query, refused
from tests.support.program import DOWSER, Server, wait_until

FILTERS = "abcdefg"
SEARCHES = [
    " ".join([*(f"{name}=" for name in names), "-t"])
    for size in range(len(FILTERS), 0, -1)
    for names in itertools.combinations(FILTERS, size)
]
ONE_FOR_EACH_FILTER = [index_of("K", f"{name} -t") for name in FILTERS]


def exec_in(folder, *options):
    """`dowser exec` around a command that ends when it is told to."""
    folder.mkdir(exist_ok=True)
    script = 'trap "exit 0" TERM; echo "API endpoint: $DOWSER_URL"; sleep 600 & wait'
    return Server(folder, command=[DOWSER, "exec", *options, "--", "sh", "-c", script])


def search(server, searches):
    for words in searches:
        assert not refused(query(server, "K", words))


def test_the_same_tests_give_the_same_file_in_any_order(tmp_path):
    tests = [*SEARCHES, "b= a u", "a= b= u", "x= u>", "x= -u"]
    files = set()
    for number, order in enumerate(
        [tests, tests[::-1], random.Random(1).sample(tests, len(tests))]
    ):
        with exec_in(tmp_path / str(number)) as run:
            search(run, order)
        files.add((run.folder / "index.yaml").read_text())
        assert "10 indexes added" in run.output()
    assert len(files) == 1
    with Server(run.folder, "--require-indexes") as strict:
        search(strict, tests)


def test_what_was_there_before_is_not_touched(tmp_path):
    declare(tmp_path, index_of("K", "a b -t"), index_of("Old", "p q"), index_of("Old", "p q"))
    before = (tmp_path / "index.yaml").read_text()
    with exec_in(tmp_path) as run:
        search(run, SEARCHES)
    assert (tmp_path / "index.yaml").read_text().startswith(before)
    assert declared(tmp_path)[3:] == ONE_FOR_EACH_FILTER


def test_an_index_is_split_even_if_its_query_came_before_the_arrays(tmp_path):
    with exec_in(tmp_path) as run:
        query(run, "K", "x= z= t")
        put(run, "K", "k", x=[1, 2, 3], z=[1, 2, 3], t=1)
    assert declared(tmp_path) == [index_of("K", "x t"), index_of("K", "z t")]


@pytest.mark.parametrize("first_to_end", [0, 1])
def test_overlapping_runs_end_as_one(tmp_path, first_to_end):
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(exec_in(tmp_path, "--shape-log", log)) for log in "01"]
        search(runs[0], SEARCHES[::2])
        search(runs[1], [*SEARCHES[1::2], "a= b c -t"])
        runs[first_to_end].stop()
    assert declared(tmp_path) == sorted(
        [*ONE_FOR_EACH_FILTER, index_of("K", "a b c -t")],
        key=lambda index: [column["name"] for column in index["properties"]],
    )
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0", "1", "index.yaml"]


def test_a_server_beside_the_run_keeps_what_it_relies_on(tmp_path, server):
    with exec_in(tmp_path) as run:
        search(run, ["a= b= t", "a= t", "b= t"])
        search(server, ["a= b t"])
    assert index_of("K", "a b t") in declared(tmp_path)


def test_a_package_s_run_on_a_lasting_server_is_consolidated_too(tmp_path, server):
    search(server, ["a= b= -t"])
    with contextlib.closing(http.client.HTTPConnection(server.host)) as hold:
        hold.request("POST", "/_dowser/api/runs")
        hold.getresponse().read()
        search(server, SEARCHES)
    wait_until(lambda: "cheapest set" in server.output())
    assert declared(tmp_path) == [index_of("K", "a b -t"), *ONE_FOR_EACH_FILTER]


def test_serve_only_adds_and_says_what_would_be_cheaper(tmp_path, serve):
    (tmp_path / "dowser.yaml").write_text("index-quota: 100\n")
    with serve() as server:
        search(server, SEARCHES)
    assert len(declared(tmp_path)) == 127
    assert "--minimal` finds a cheaper set for index.yaml, with 7 indexes" in server.output()
    assert "127 indexes, which exceeds the database's quota of 100" in server.output()


def test_a_kind_that_only_tests_have_is_answered_and_nothing_else(tmp_path, serve):
    (tmp_path / "dowser.yaml").write_text("test-only: ['Fake*']\n")
    for options in ([], ["--require-indexes"]):
        with exec_in(tmp_path, *options) as run:
            assert not refused(query(run, "FakeUser", "a= t"))
        assert "lacks" not in run.output()
    assert not (tmp_path / "index.yaml").exists()
    assert findings(tmp_path) == []
    assert serve().control("GET", "suggestion")["after"] == "indexes:\n"
