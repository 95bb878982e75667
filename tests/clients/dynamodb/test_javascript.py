from pathlib import Path

from tests.support.program import run_node_tests


def test_the_javascript_sdk(server):
    run_node_tests(Path(__file__).with_name("sdk.test.mjs"), server.client_environment())
