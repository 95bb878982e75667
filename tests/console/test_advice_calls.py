"""The calls behind a finding's Apply and Silence, and behind the link to an exploding entity."""

import json
from urllib.parse import urlencode

import pytest

from tests.support import sample_data as sample


def index(*names):
    return "- kind: Post\n  properties:\n" + "".join(f"  - name: {name}\n" for name in names)


def ask(server, *queries):
    for query in queries:
        server.datastore("runQuery", {"gqlQuery": {"queryString": query, "allowLiterals": True}})


def findings(server, rule):
    return [one for one in server.control("GET", "report")["findings"] if one["rule"] == rule]


def apply(server, finding):
    suggestion = server.control("GET", "suggestion?" + urlencode({"finding": finding["id"]}))
    return server.request("POST", "/_dowser/api/suggestion", json.dumps(suggestion).encode())[0]


def post(number, length):
    values = sample.array(*({"integerValue": str(value)} for value in range(length)))
    properties = {"a": values, "b": values, "t": {"integerValue": "1"}}
    return {"key": sample.key("Post", number), "properties": properties}


def test_one_of_two_missing_indexes_is_added(serve):
    server = serve("--no-index-updates")
    ask(server, "SELECT * FROM Post ORDER BY a, b", "SELECT * FROM Post ORDER BY c, d")
    first, second = findings(server, "missing-index")
    assert apply(server, first).status == 200
    assert [one["id"] for one in findings(server, "missing-index")] == [second["id"]]
    assert "no longer" in str(server.control("GET", "suggestion?finding=gone"))


def test_removing_a_copy_keeps_the_original(serve, tmp_path):
    (tmp_path / "index.yaml").write_text("indexes:\n" + 2 * index("a", "t"))
    server = serve("--no-index-updates")
    ask(server, "SELECT * FROM Post WHERE a = 1 ORDER BY t")
    assert apply(server, *findings(server, "redundant-index")).status == 200
    assert (tmp_path / "index.yaml").read_text() == "indexes:\n" + index("a", "t")


def test_an_exploding_index_leads_to_its_entity_and_is_split(serve, tmp_path):
    (tmp_path / "index.yaml").write_text("indexes:\n" + index("a", "b", "t"))
    server = serve("--no-index-updates")
    assert "no stored entity" in server.control("GET", "heaviest?line=2")["error"]["message"]
    sample.upsert(server, post(1, 2), post(2, 5), post(3, 3))
    ask(server, "SELECT * FROM Post WHERE a = 1 AND b = 1 ORDER BY t")
    [finding] = findings(server, "exploding-index")
    assert server.control("GET", f"heaviest?line={finding['line']}") == sample.key("Post", 2)
    assert apply(server, finding).status == 200
    assert (tmp_path / "index.yaml").read_text() == "indexes:\n" + index("a", "t") + index("b", "t")


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "# mine\nindex-quota: 500",
        "\ufeffindex-quota: 500\r\n",
        "silence:\nindex-quota: 500\n",
        "silence: []\n",
        "silence: [{rule: large-offset}]\n",
        "silence:  # mine\n    # why\n    - rule: large-offset\n",
    ],
)
def test_one_finding_is_silenced_whatever_the_layout(serve, tmp_path, text):
    file = tmp_path / "dowser.yaml"
    if text is not None:
        file.write_bytes(text.encode())
    server = serve("--no-index-updates")
    ask(server, "SELECT * FROM Post ORDER BY a, b", "SELECT * FROM Post ORDER BY c, d")
    first, second = findings(server, "missing-index")
    silence = {"rule": "missing-index", "id": first["id"], "reason": 'it is: "rare"\n# really'}
    assert server.control("POST", "silences", **silence) == {"file": "dowser.yaml"}
    assert findings(server, "missing-index") == [second]
    written = file.read_bytes().decode()
    assert all(line in written for line in (text or "").splitlines() if "[" not in line)


@pytest.mark.parametrize(
    ("text", "rule", "cause"),
    [("{index-quota: 500}\n", "large-offset", "by hand"), ("", "meteor", "no rule")],
)
def test_a_silence_that_cannot_be_written_changes_nothing(serve, tmp_path, text, rule, cause):
    (tmp_path / "dowser.yaml").write_text(text)
    assert cause in serve().control("POST", "silences", rule=rule)["error"]["message"]
    assert (tmp_path / "dowser.yaml").read_text() == text


APP = """from google.cloud import ndb

class Post(ndb.Model):
    a = ndb.IntegerProperty()
    t = ndb.IntegerProperty()

def newest(a):
    return Post.query(Post.a == a).order(Post.t).fetch()
"""


@pytest.mark.parametrize(("options", "removed"), [((), 0), (("--no-source",), 1)])
def test_pruning_spares_what_the_source_uses(serve, tmp_path, options, removed):
    (tmp_path / "app.py").write_text(APP)
    (tmp_path / "index.yaml").write_text("indexes:\n" + index("a", "t"))
    server = serve("--no-index-updates", *options)
    ask(server, "SELECT * FROM Post")
    assert "scan the source first" in str(server.control("GET", "report?source=true"))
    assert server.control("POST", "scan")["scanned"] == (not options)
    assert server.control("GET", "suggestion?prune=true&source=true")["removed"] == removed
    assert server.control("GET", "suggestion?prune=true")["removed"] == 1
