import boto3
import pytest

from tests.support.program import DOWSER, Server, run

JAVA = ["-Djava.library.path=./DynamoDBLocal_lib", "-jar", "DynamoDBLocal.jar"]
TABLE = {
    "TableName": "orders",
    "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
    "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
    "BillingMode": "PAY_PER_REQUEST",
}


def start(folder, *flags):
    return Server(folder, command=[DOWSER, *flags, "-port", "0"])


def client(server, key="one"):
    return boto3.client(
        "dynamodb", endpoint_url=server.url, aws_access_key_id=key, aws_secret_access_key="test"
    )


def tables(server, key="one"):
    return client(server, key).list_tables()["TableNames"]


@pytest.mark.parametrize("prefix", [[], JAVA])
def test_it_greets_and_answers_health_checks_as_dynamodb_local(tmp_path, prefix):
    with start(tmp_path, *prefix, "-inMemory", "-disableTelemetry") as server:
        assert "Initializing DynamoDB Local with the following configuration:\n" in server.output()
        assert [server.request(verb, "/")[0].status for verb in ("GET", "HEAD")] == [400, 400]
        assert server.request("GET", "/")[0].getheader("Connection") == "close"


@pytest.mark.parametrize(
    ("flags", "kept"), [([], ["orders"]), (["-dbPath", "db"], ["orders"]), (["-inMemory"], [])]
)
def test_data_is_on_disk_unless_in_memory(tmp_path, flags, kept):
    with start(tmp_path, *flags) as server:
        client(server).create_table(**TABLE)
    with start(tmp_path, *flags) as server:
        assert tables(server) == kept


@pytest.mark.parametrize(("flags", "seen"), [([], []), (["-sharedDb"], ["orders"])])
def test_access_keys_share_tables_only_with_shared_db(tmp_path, flags, seen):
    with start(tmp_path, "-inMemory", *flags) as server:
        client(server).create_table(**TABLE)
        assert tables(server, "two") == seen


def test_the_peers_own_data_is_named_and_left_alone(tmp_path):
    theirs = tmp_path / "shared-local-instance.db"
    theirs.write_bytes(b"theirs")
    with start(tmp_path, "-sharedDb") as server:
        assert "holds DynamoDB Local's data" in server.output()
    assert theirs.read_bytes() == b"theirs"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-delayTransientStatuses", "does not support -delayTransientStatuses"),
        ("-inMemory -dbPath db", "cannot both be given"),
        ("-port 70000", "-port needs a number"),
        ("-port", "-port needs a value"),
    ],
)
def test_what_we_lack_is_refused_by_name(tmp_path, flags, cause):
    result = run(tmp_path, *flags.split())
    assert result.returncode == 2
    assert cause in result.stderr
