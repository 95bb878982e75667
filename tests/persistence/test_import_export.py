import gzip
import json
import signal
import time

import pytest

from bench.datastore_data import first_lookup
from bench.harness import started
from bench.peers import google_emulators
from tests.support import sample_data as sample
from tests.support.program import run


@pytest.fixture
def filled(serve):
    server = serve("--allow-files", ".")
    sample.fill(server)
    return server


def move(server, *arguments):
    return run(server.folder, *arguments, DOWSER_URL=server.url)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_a_fixture_is_sorted_stable_and_complete(serve, filled, tmp_path):
    expiry = {"Enabled": True, "AttributeName": "until"}
    sample.dynamodb(filled, "UpdateTimeToLive", TableName="things", TimeToLiveSpecification=expiry)
    assert "exported 2 entities, 1 table and 2 items" in move(filled, "export", "a.jsonl").stderr
    text = (tmp_path / "a.jsonl").read_text()
    records = [json.loads(line) for line in text.splitlines()]
    assert [record["Item"] for record in records[3:]] == sample.items()
    assert records[2]["TimeToLiveSpecification"] == expiry

    (tmp_path / "saved.jsonl").write_bytes(
        b"\xef\xbb\xbf" + text.replace("\n", "\r\n\r\n").encode()
    )
    seeded = serve("--seed", "saved.jsonl", "--export-on-exit", "b.jsonl")
    sample.upsert(seeded, {"key": sample.key("Extra", 1)})
    seeded.request("POST", "/reset")
    assert sample.holds_the_sample(seeded)
    seeded.stop()
    assert (tmp_path / "b.jsonl").read_text() == text


def test_records_may_be_longer_than_what_is_read_at_once(serve, tmp_path):
    sizes = [1, 131_000, 50, 300_000, 131_072, 7]
    items = [{"id": {"N": str(n)}, "text": {"S": "x" * size}} for n, size in enumerate(sizes)]
    records = lines(sample.TABLE, *({"Item": item} for item in items[:3]))
    (tmp_path / "long.jsonl").write_text(records + json.dumps({"Items": items[3:]}, indent=2))
    server = serve("--allow-files", ".")
    assert "1 table and 6 items" in move(server, "import", "long.jsonl", "--table=things").stderr
    found = sample.dynamodb(server, "Scan", TableName="things")["Items"]
    assert sorted(found, key=lambda item: item["id"]["N"]) == items


@pytest.mark.parametrize(("count", "size"), [(20_000, 0), (40, 100_000)])
def test_a_file_of_many_batches_is_imported_whole_and_in_order(serve, tmp_path, count, size):
    def entity(number):
        text = {"stringValue": f"{number}{'x' * size}", "excludeFromIndexes": True}
        return {"key": sample.key("Row", number % (count - 3) + 1), "properties": {"text": text}}

    records = [entity(number) for number in range(count)]
    (tmp_path / "bad.jsonl").write_text(lines(*records, {"key": 7}))
    (tmp_path / "good.jsonl").write_text(lines(*records))
    server = serve("--allow-files", ".")
    assert f"bad.jsonl:{count + 1}: " in move(server, "import", "bad.jsonl").stderr
    move(server, "import", "good.jsonl")
    move(server, "export", "out.jsonl")
    exported = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    expected = records[-3:] + records[3:-3]  # The last three replace the first.
    assert [row["properties"] for row in exported] == [row["properties"] for row in expected]


def test_export_on_exit_and_import_data_carry_everything_on(serve):
    first = serve("--export-on-exit", "exports")
    first.stop()
    second = serve("--import-data", "exports", "--export-on-exit", "exports")
    sample.fill(second)
    second.stop()
    assert sample.holds_the_sample(serve("--import-data", "exports"))


def test_the_commands_work_on_a_data_directory(serve, filled, tmp_path):
    move(filled, "export", "all.jsonl")
    assert (
        run(tmp_path, "import", "all.jsonl", "--data-dir", "data", "--project", "moved").returncode
        == 0
    )
    assert (
        run(tmp_path, "export", "items", "--data-dir", "data", "--format", "dynamodb").returncode
        == 0
    )
    server = serve("--data-dir", "data", "--allow-files", ".")
    assert sample.stored_entities(server, "moved") == sample.entities("moved")

    sample.dynamodb(server, "CreateTable", **sample.TABLE | {"TableName": "copy"})
    assert move(server, "import", "items", "--table", "copy").returncode == 0
    assert sample.stored_items(server, table="copy") == sample.items()


@pytest.mark.parametrize("form", ["scan", "compact scan", "gzip"])
def test_items_come_from_scans_and_export_files(filled, tmp_path, form):
    scan = {"Items": sample.items(), "Count": 2, "ConsumedCapacity": None}
    text = json.dumps(scan, indent=4 if form == "scan" else None).encode()
    packed = gzip.compress(lines(*({"Item": item} for item in sample.items())).encode())
    (tmp_path / "items").write_bytes(packed if form == "gzip" else text)
    assert "give one with --table" in move(filled, "import", "items").stderr
    assert "table does not exist" in move(filled, "import", "items", "--table", "copy").stderr
    sample.dynamodb(filled, "CreateTable", **sample.TABLE | {"TableName": "copy"})
    assert "imported 2 items" in move(filled, "import", "items", "--table", "copy").stderr
    assert sample.stored_items(filled, table="copy") == sample.items()


@pytest.mark.parametrize("form", ["jsonl", "dynamodb"])
@pytest.mark.parametrize("other", ["earlier", "users"])
def test_a_table_is_picked_out_of_several_and_never_merged(filled, form, other):
    stranger = {"id": {"N": "77"}}
    for name in (other, "third"):
        sample.dynamodb(filled, "CreateTable", **sample.TABLE | {"TableName": name})
    sample.dynamodb(filled, "PutItem", TableName=other, Item=stranger)
    move(filled, "export", "all", "--format", form)
    filled.request("POST", "/reset")
    for name in ("things", "copy"):
        sample.dynamodb(filled, "CreateTable", **sample.TABLE | {"TableName": name})

    merging = move(filled, "import", "all", "--table", "copy")
    assert merging.returncode != 0 and "would be merged into copy" in merging.stderr
    assert sample.stored_items(filled, table="copy") == []
    assert move(filled, "import", "all", "--table", "things").returncode == 0
    assert sample.stored_items(filled) == sample.items()
    assert sample.stored_items(filled, table=other) is None
    assert sample.stored_entities(filled) == []


def test_a_project_is_picked_out_of_several_and_never_merged(filled):
    sample.upsert(filled, {"key": sample.key("Stranger", 1, project="other")}, project="other")
    move(filled, "export", "all.jsonl")
    filled.request("POST", "/reset")

    assert "would be merged" in move(filled, "import", "all.jsonl", "--project", "third").stderr
    assert filled.control("GET", "catalogue")["kinds"] == []
    assert "imported 2 entities" in move(filled, "import", "all.jsonl", "--project", "test").stderr
    assert sample.stored_entities(filled) == sample.entities()
    assert sample.stored_entities(filled, "other") == []


def test_the_admin_api_exports_and_imports_a_selection(filled):
    request = {"outputUrlPrefix": "out", "entityFilter": {"kinds": ["Parent"]}}
    operation = filled.datastore("export", request)
    assert filled.datastore("import", {"inputUrl": operation["response"]["outputUrl"]}, "copy")[
        "done"
    ]
    assert sample.stored_entities(filled, "copy") == sample.entities("copy")[:1]
    assert filled.datastore("export", request)["error"]["status"] == "ALREADY_EXISTS"


TWO_ENTITIES = [{"key": sample.key("New", n)} for n in (1, 2)]


def test_a_fixture_may_be_utf16(serve, tmp_path):
    (tmp_path / "seed.jsonl").write_text(lines(*TWO_ENTITIES), encoding="utf-16")
    assert len(sample.stored_entities(serve("--seed", "seed.jsonl"), "test")) == 2


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (lines(*TWO_ENTITIES).replace("\n", "\r").encode(), "lone CR"),
        (json.dumps(TWO_ENTITIES, indent=2).encode(), "not a list"),
    ],
    ids=["CR", "list"],
)
def test_a_fixture_that_is_saved_another_way_is_told_how_to_be_saved(tmp_path, saved, cause):
    (tmp_path / "seed.jsonl").write_bytes(saved)
    result = run(tmp_path, "exec", "--seed", "seed.jsonl", "--", "true")
    assert result.returncode == 2
    assert "seed.jsonl:1: " in result.stderr and cause in result.stderr


def entity_with(values):
    return json.dumps(
        {"key": sample.key("K", 1), "properties": {"a": {"arrayValue": {"values": values}}}}
    )


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        pytest.param(
            entity_with([{"stringValue": "x" * 600_000, "excludeFromIndexes": True}] * 2),
            "too big",
            id="large",
        ),
        pytest.param(
            entity_with([{"integerValue": number} for number in range(20_001)]),
            "Too many indexed",
            id="entries",
        ),
        pytest.param('{"key": ' + "[" * 100_000, "nested too deeply", id="deep"),
        ('{"key": {"path": [{"kind": "__K__", "id": 1}]}}', "is reserved"),
        ('{"key": {"path": [{"kind": "K", "id": 1}]}, "propertys": {}}', "Unknown name"),
        ('{"TableName": "things", "Item": {"id": {"S": "text"}}}', "Type mismatch"),
        ('{"something": "else"}', "expected an entity"),
        ('{"key": ', "JSON"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_imported(filled, tmp_path, bad, cause):
    good = [{"key": sample.key("New", 1)}, {"TableName": "things", "Item": {"id": {"N": "7"}}}]
    (tmp_path / "bad.jsonl").write_text(lines(*good) + bad + "\n")
    result = move(filled, "import", "bad.jsonl")
    assert (result.returncode, "bad.jsonl:3: " in result.stderr, cause in result.stderr) == (
        2,
        True,
        True,
    )
    assert sample.holds_the_sample(filled)


@pytest.mark.parametrize("keep", [10, 100, 33_000])
def test_a_cut_export_is_refused(serve, filled, tmp_path, keep):
    move(filled, "export", "out", "--format", "datastore")
    data = tmp_path / "out" / "all_namespaces" / "all_kinds" / "output-0"
    data.write_bytes(data.read_bytes()[:keep])
    result = run(tmp_path, "serve", "--port=0", "--import-data", "out")
    assert (result.returncode, "output-0: record " in result.stderr) == (2, True)


def test_paths_from_clients_stay_inside_the_allowed_folder(serve, tmp_path):
    allowed = tmp_path / "allowed"
    allowed.mkdir()
    (allowed / "link").symlink_to(tmp_path)
    (tmp_path / "secret.jsonl").write_text(lines({"key": sample.key("Secret", 1)}))
    (allowed / "kept.jsonl").write_text("mine")
    assert "--allow-files" in serve().control("POST", "export", path="a.jsonl")["error"]["message"]

    server = serve("--allow-files", "allowed")
    for folder in ("..", tmp_path, "link", "absent/../link", "../allowed-too"):
        for call, name in (("import", "secret.jsonl"), ("export", "new.jsonl")):
            assert (
                "--allow-files"
                in server.control("POST", call, path=f"{folder}/{name}")["error"]["message"]
            )
    assert (
        "never overwrites"
        in server.control("POST", "export", path="kept.jsonl")["error"]["message"]
    )
    assert (allowed / "kept.jsonl").read_text() == "mine"
    assert not (tmp_path / "new.jsonl").exists()


def without_user_id(entities):
    """The legacy emulator makes one up for each user value that it stores."""
    entities[0]["properties"]["user"]["entityValue"]["properties"].pop("user_id", None)
    return entities


@pytest.mark.parametrize("name", ["Legacy emulator", "Firestore emulator"])
def test_googles_emulators_read_our_export_and_we_read_theirs(filled, tmp_path, name):
    peers = [peer for peer in google_emulators() if peer.name == name]
    if not peers:
        pytest.skip(f"Google's {name} is not installed")
    ours = filled.datastore("export", {"outputUrlPrefix": "ours"})["response"]["outputUrl"]
    theirs = str(tmp_path / "theirs")
    root, importing, exporting = (
        "/v1/projects/test",
        {"input_url": ours},
        {"output_url_prefix": theirs},
    )
    if name == "Firestore emulator":
        (tmp_path / "theirs").mkdir()
        root = "/emulator" + root
        importing, exporting = (
            {"database": "projects/test/databases/", "export_directory": path}
            for path in (ours, theirs)
        )
    with started(peers[0], first_lookup) as peer:
        peer.connection.post(f"{root}:import", importing)
        results = peer.connection.post("/v1/projects/test:runQuery", {"query": {}})["batch"][
            "entityResults"
        ]
        assert without_user_id([result["entity"] for result in results]) == sample.entities()
        peer.connection.post(f"{root}:export", exporting)

    filled.request("POST", "/reset")
    filled.request(
        "POST", f"{root}:import", json.dumps({key: theirs for key in importing}).encode()
    )
    assert without_user_id(sample.stored_entities(filled)) == sample.entities()


def test_an_access_keys_own_tables_are_never_left_out_silently(serve, tmp_path):
    server = serve("--isolate-access-keys", "--allow-files", ".", "--export-on-exit", "all.jsonl")
    sample.fill(server)
    assert "tables of their own: test;" in move(server, "export", "some.jsonl").stderr
    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait() == 0
    assert 'access key "test" to all.key-1.jsonl' in server.output()
    assert sample.holds_the_sample(serve("--seed", "all.jsonl", "--seed", "all.key-1.jsonl"))


def test_other_commands_settings_do_not_narrow_an_export(filled, serve, tmp_path):
    (tmp_path / "dowser.yaml").write_text("project: other\nformat: json\n")
    assert move(filled, "export", "all.jsonl").returncode == 0
    assert sample.holds_the_sample(serve("--seed", "all.jsonl"))


def test_one_page_of_a_scan_is_refused(filled, tmp_path):
    page = {"Items": sample.items()[:1], "LastEvaluatedKey": {"id": {"N": "1"}}}
    (tmp_path / "scan.json").write_text(json.dumps(page))
    assert "only one page" in move(filled, "import", "scan.json", "--table", "things").stderr


def test_an_export_leaves_a_foreign_folder_alone(tmp_path):
    assert run(tmp_path, "export", "out.jsonl", "--data-dir", ".").returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_an_export_leaves_out_expired_items_and_workers(filled, tmp_path):
    expiry = {"Enabled": True, "AttributeName": "until"}
    sample.dynamodb(filled, "UpdateTimeToLive", TableName="things", TimeToLiveSpecification=expiry)
    soon = {"id": {"N": "99"}, "until": {"N": str(int(time.time()) + 100)}}
    sample.dynamodb(filled, "PutItem", TableName="things", Item=soon)
    filled.control("PUT", "checkpoints/c")
    filled.control("POST", "checkpoints/c/restore", project="dowser-worker-1")
    assert "2 entities, 1 table and 3 items" in move(filled, "export", "a.jsonl").stderr
    filled.control("POST", "clock", advance_seconds=200)
    assert "2 entities, 1 table and 2 items" in move(filled, "export", "b.jsonl").stderr


def test_an_import_is_one_more_commit_in_the_past_that_reads_can_reach(serve, tmp_path):
    def put(number):
        entity = {"key": sample.key("K", 1), "properties": {"v": {"integerValue": str(number)}}}
        return sample.upsert(server, entity)["mutationResults"][0]["updateTime"]

    def values_at(time):
        answer = server.datastore("runQuery", {"query": {}, "readOptions": {"readTime": time}})
        entities = [result["entity"] for result in answer["batch"]["entityResults"]]
        return [entity.get("properties", {}).get("v") for entity in entities]

    server = serve("--allow-files", ".")
    first, _ = put(1), put(2)
    (tmp_path / "other.jsonl").write_text(json.dumps({"key": sample.key("Other", 1)}))
    assert server.control("POST", "import", path="other.jsonl")["entities"] == 1
    assert values_at(first) == [{"integerValue": "1"}]
    assert values_at(put(3)) == [{"integerValue": "3"}, None]
