import app
import pytest


@pytest.mark.parametrize("ask", ["over_grpc", "over_http", "through_boto"])
def test_asks(ask):
    getattr(app, ask)()
    assert app.table.scan()["Items"] == []
