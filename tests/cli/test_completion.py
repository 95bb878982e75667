import subprocess

import pytest

from tests.support.program import run


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("dowser ex", ["exec", "explain", "export"]),
        ("dowser exec --req", ["--require-indexes"]),
        ("dowser suggest --mini", ["--minimal"]),
        ("dowser exec -- npm --req", []),
    ],
)
def test_bash_completes_commands_and_options(tmp_path, line, offered):
    script = run(tmp_path, "completion", "bash").stdout
    ask = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}; _dowser; echo ${{COMPREPLY[*]}}"
    assert (
        sorted(subprocess.check_output(["bash", "-c", script + ask], text=True).split()) == offered
    )


def test_fish_is_told_which_options_take_a_value(tmp_path):
    script = run(tmp_path, "completion", "fish").stdout
    assert "'__fish_seen_subcommand_from exec' -l port -r -d " in script
    assert "'__fish_seen_subcommand_from exec' -l shim -d " in script
