"""Three ordinary apps with small tests. Each has a dozen mistakes, and a twin without them."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support import advice
from tests.support.program import ROOT, run

APPS = Path(__file__).with_name("apps")

# Each as its rule, and the entity type or else the table that it is in.
MISTAKES = {
    "shop": [
        "needs-index Customer",
        "read-index-then-write Customer",
        "needs-index Address",
        "unused-index Address",
        "hot-partition Order",
        "limit-before-filter Order",
        "wide-projection Product",
        "needs-search-engine Product",
        "narrow-projection Review",
        "sparse-index Message",
        "mutable-key Standing",
        "full-scan Coupon",
    ],
    "library": [
        "needs-index members",
        "read-index-then-write members",
        "full-scan members",
        "unused-index members",
        "wide-projection books",
        "narrow-projection books",
        "needs-search-engine books",
        "sparse-index loans",
        "index-not-worth-it loans",
        "mutable-key holds",
        "hot-partition holds",
        "hot-partition visits",
        "limit-before-filter visits",
    ],
    "tracker": [
        "needs-index user",
        "read-index-then-write user",
        "hot-partition project",
        "narrow-projection issue",
        "needs-search-engine issue",
        "full-scan issue",
        "wide-projection page",
        "unused-index comment",
        "mutable-key card",
        "sparse-index alert",
        "index-not-worth-it release",
        "limit-before-filter release",
    ],
}

# With and without the plugin, which tells a test's own requests from the app's.
RUNS = [("shop", False), ("shop", True), ("library", False), ("library", True), ("tracker", False)]


def run_tests(folder, app, with_origins, **environment):
    shutil.copytree(APPS / app, folder, dirs_exist_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", "checks.py"]
    if app == "tracker":
        command = ["node", "--test", "checks.mjs"]
        if not (folder / "node_modules").exists():
            (folder / "node_modules").symlink_to(ROOT / "tests" / "clients" / "node_modules")
    if with_origins:
        command += ["-p", "dowser_emulator.plugin", "--dowser"]
        environment["PYTHONPATH"] = str(ROOT / "packages" / "python")
    result = run(folder, "exec", "--", *command, **environment)
    assert result.returncode == 0, result.stdout + result.stderr
    return advice.findings(folder)


def named(finding):
    return f"{finding['rule']} {finding['evidence'].get('entity_type', finding['subject'])}"


@pytest.mark.parametrize(("app", "with_origins"), RUNS)
def test_one_run_finds_the_mistakes(tmp_path, app, with_origins):
    findings = run_tests(tmp_path, app, with_origins)
    assert set(MISTAKES[app]) - set(map(named, findings)) == set()
    assert [
        named(f) for f in findings if f["severity"] != "note" and named(f) not in MISTAKES[app]
    ] == []
    if with_origins:
        assert {origin["file"] for f in findings for origin in f["origins"]} <= {
            "app.py",
            "checks.py",
        }


@pytest.mark.parametrize(("app", "with_origins"), RUNS)
def test_the_twin_draws_no_warning(tmp_path, app, with_origins):
    findings = run_tests(tmp_path, app, with_origins, MENDED="1")
    assert [finding for finding in findings if finding["severity"] != "note"] == []


def test_more_runs_change_neither_the_findings_nor_the_size_of_the_log(tmp_path):
    log = tmp_path / ".dowser" / "shapes.jsonl"
    first = [(f["id"], f["message"]) for f in run_tests(tmp_path, "shop", False)]
    records = len(log.read_text().splitlines())
    assert [(f["id"], f["message"]) for f in run_tests(tmp_path, "shop", False)] == first
    assert len(log.read_text().splitlines()) == records
    log.write_text(log.read_text() * 15)
    assert [(f["id"], f["message"]) for f in advice.findings(tmp_path)] == first
    assert not [
        word for word in ("ACME", "ann", "bob", "SPRING", "kitchen") if word in log.read_text()
    ]


def test_a_mended_app_loses_its_warnings_without_a_fresh_log(tmp_path):
    run_tests(tmp_path, "shop", True)
    findings = run_tests(tmp_path, "shop", True, MENDED="1")
    assert [named(finding) for finding in findings if finding["severity"] != "note"] == []
