import json
import subprocess
import sys
from pathlib import Path


def aws(server, *arguments):
    command = Path(sys.executable).with_name("aws")
    return subprocess.run(
        [command, "--endpoint-url", server.url, "--output", "json", "dynamodb", *arguments],
        env=server.client_environment(AWS_PAGER=""),
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_a_table_from_creation_to_deletion(server):
    def on_table(verb, *arguments):
        result = aws(server, *verb.split(), "--table-name", "songs", *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout or "{}")

    on_table(
        "create-table",
        *("--attribute-definitions", "AttributeName=title,AttributeType=S"),
        *("--key-schema", "AttributeName=title,KeyType=HASH"),
        *("--provisioned-throughput", "ReadCapacityUnits=1,WriteCapacityUnits=1"),
    )
    on_table("wait table-exists")
    on_table("put-item", "--item", '{"title": {"S": "One"}}')
    inserted = aws(
        server, "execute-statement", "--statement", "INSERT INTO songs VALUE {'title':'2'}"
    )
    assert inserted.returncode == 0, inserted.stderr
    titles = on_table("scan", "--page-size", "1", "--query", "Items[].title.S")
    assert sorted(titles) == ["2", "One"]

    refused = aws(server, "list-global-tables")
    assert "Dowser does not support ListGlobalTables" in refused.stderr
    assert on_table("delete-table")["TableDescription"]["ItemCount"] == 2
