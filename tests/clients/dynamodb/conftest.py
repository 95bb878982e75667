import boto3
import pytest


@pytest.fixture
def connect():
    def client(server, service="dynamodb", **settings):
        return boto3.client(service, endpoint_url=server.url, **settings)

    return client


@pytest.fixture
def client(connect, server):
    return connect(server)


@pytest.fixture
def orders(server):
    """A table of orders by customer and number, with a stream and a sparse index on `state`."""
    table = boto3.resource("dynamodb", endpoint_url=server.url).create_table(
        TableName="orders",
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[
            {"AttributeName": "customer", "KeyType": "HASH"},
            {"AttributeName": "number", "KeyType": "RANGE"},
        ],
        AttributeDefinitions=[
            {"AttributeName": "customer", "AttributeType": "S"},
            {"AttributeName": "number", "AttributeType": "N"},
            {"AttributeName": "state", "AttributeType": "S"},
        ],
        GlobalSecondaryIndexes=[
            {
                "IndexName": "by-state",
                "KeySchema": [{"AttributeName": "state", "KeyType": "HASH"}],
                "Projection": {"ProjectionType": "INCLUDE", "NonKeyAttributes": ["total"]},
            }
        ],
        StreamSpecification={"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"},
    )
    table.wait_until_exists()
    return table
