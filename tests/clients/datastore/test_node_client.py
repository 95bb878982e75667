from pathlib import Path

from tests.support.program import run_node_tests


def test_googles_node_client(server):
    run_node_tests(Path(__file__).with_name("client.test.mjs"), server.client_environment())
