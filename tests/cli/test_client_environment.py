"""What clients find under `exec` and `env`. They are only constructed, and send nothing."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.program import run

PRINT_ENVIRONMENT = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]


def test_exec_replaces_real_credentials(tmp_path):
    real = {"AWS_PROFILE": "production", "AWS_SESSION_TOKEN": "real", "AWS_ACCESS_KEY_ID": "real"}
    real |= dict.fromkeys(
        ["AWS_CREDENTIAL_PROFILES_FILE", "CLOUDSDK_CONFIG", "GOOGLE_CREDENTIALS"], "real"
    )
    result = run(tmp_path, "exec", "--", *PRINT_ENVIRONMENT, AWS_REGION="eu-west-2", **real)
    environment = json.loads(result.stdout)
    assert environment["DOWSER_URL"] == "http://" + environment["DATASTORE_EMULATOR_HOST"]
    assert (environment["AWS_REGION"], environment["GOOGLE_CLOUD_PROJECT"]) == (
        "eu-west-2",
        "dowser",
    )
    assert not environment.items() & real.items()
    assert not Path(environment["GOOGLE_APPLICATION_CREDENTIALS"]).parent.exists()
    assert "no request arrived" in result.stderr

    kept = run(tmp_path, "exec", "--keep-credentials", "--", *PRINT_ENVIRONMENT, **real)
    assert json.loads(kept.stdout).items() >= real.items()


AWS_CONFIG = """[default]
region = ap-south-1
[profile work]
region = eu-west-2
aws_secret_access_key = real
credential_process = echo real
ignore_configured_endpoint_urls = true
services = local
[services local]
s3 =
  endpoint_url = http://127.0.0.1:9
dynamodb =
  endpoint_url = http://127.0.0.1:10
"""


@pytest.mark.parametrize("options", [[], ["--keep-credentials"]])
def test_exec_keeps_the_region_and_other_services_endpoints(tmp_path, options):
    (tmp_path / "config").write_text(AWS_CONFIG)
    script = (
        "import boto3, os; s3, db = boto3.client('s3').meta, boto3.client('dynamodb').meta;"
        "print(s3.endpoint_url, s3.region_name, db.endpoint_url == os.environ['DOWSER_URL'],"
        " 'real' in open(os.environ['AWS_CONFIG_FILE']).read())"
    )
    user = {"AWS_CONFIG_FILE": "config", "AWS_PROFILE": "work"}
    user |= {"AWS_REGION": "", "AWS_DEFAULT_REGION": ""}
    result = run(tmp_path, "exec", *options, "--", sys.executable, "-c", script, **user)
    assert result.stdout == f"http://127.0.0.1:9 eu-west-2 True {bool(options)}\n"


def test_each_spelling_of_no_proxy_keeps_its_hosts(tmp_path):
    proxy = {"ALL_PROXY": "socks5://127.0.0.1:9", "no_proxy": "a", "NO_PROXY": "b"}
    environment = json.loads(run(tmp_path, "exec", "--", *PRINT_ENVIRONMENT, **proxy).stdout)
    assert (environment["no_proxy"], environment["NO_PROXY"]) == ("a,127.0.0.1", "b,127.0.0.1")


def test_the_dummy_credentials_are_well_formed(tmp_path):
    script = (
        "import boto3, google.auth, os; del os.environ['AWS_ACCESS_KEY_ID'];"
        "print(boto3.Session().get_credentials().method, google.auth.default()[1])"
    )
    assert (
        run(tmp_path, "exec", "--", sys.executable, "-c", script).stdout
        == "shared-credentials-file dowser\n"
    )


def test_googles_clients_get_their_token_from_dowser(tmp_path):
    script = (
        "import google.auth, google.auth.transport.requests as http, os;"
        "account, _ = google.auth.default(['https://www.googleapis.com/auth/datastore']);"
        "assert account._token_uri.startswith(os.environ['DOWSER_URL']);"
        "account.refresh(http.Request()); print(account.token)"
    )
    assert run(tmp_path, "exec", "--", sys.executable, "-c", script).stdout == "dowser\n"


def test_env_overrides_the_setting_that_ignores_endpoints(tmp_path):
    (tmp_path / "config").write_text(AWS_CONFIG)
    printed = run(tmp_path, "env", AWS_CONFIG_FILE="config", AWS_PROFILE="work").stdout
    assert "export AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=false" in printed


@pytest.mark.parametrize(
    ("key", "endpoint", "is_kept"),
    [
        ("minioadmin", "http://127.0.0.1:9", True),
        ("minioadmin", "http://minio:9000/", True),
        ("minioadmin", "", False),
        ("minioadmin", "https://storage.example.com", False),
        ("minioadmin", "http://127.0.0.1.example.com", False),
        ("AKIAIOSFODNN7EXAMPLE", "http://127.0.0.1:9", False),
    ],
)
@pytest.mark.parametrize("in_profile", [False, True])
def test_only_the_keys_of_a_local_service_are_kept(tmp_path, key, endpoint, is_kept, in_profile):
    user = {"AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": "s", "AWS_ENDPOINT_URL_S3": endpoint}
    if in_profile:
        (tmp_path / "config").write_text(f"[profile s3]\nendpoint_url = {endpoint}\n")
        (tmp_path / "keys").write_text(f"[s3]\naws_access_key_id={key}\naws_secret_access_key=s")
        user = dict.fromkeys(user, "") | {"AWS_PROFILE": "s3"}
        user |= {"AWS_CONFIG_FILE": "config", "AWS_SHARED_CREDENTIALS_FILE": "keys"}
    seen = json.loads(run(tmp_path, "exec", "--", *PRINT_ENVIRONMENT, **user).stdout)
    keys = seen["AWS_ACCESS_KEY_ID"], seen["AWS_SECRET_ACCESS_KEY"]
    assert keys == ((key, "s") if is_kept else ("dowser", "dowser"))


def test_under_the_shim_the_dummy_credentials_still_name_the_project(tmp_path):
    """Java's client would otherwise ask a metadata server, and then fail."""
    script = 'cat "$GOOGLE_APPLICATION_CREDENTIALS"; : java'
    result = run(tmp_path, "exec", "--shim", "--", "sh", "-c", script, DATASTORE_DATASET="shop")
    assert json.loads(result.stdout)["project_id"] == "shop"
