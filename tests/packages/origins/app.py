"""An app whose every query stands on a line that ends in its kind or attribute."""

import boto3
from google.cloud import datastore

table = boto3.resource("dynamodb").Table("notes")


def over_grpc():
    return list(datastore.Client().query(kind="Grpc", order=["a", "b"]).fetch())  # Grpc


def over_http():
    client = datastore.Client(_use_grpc=False)
    return list(client.query(kind="Http", order=["a", "b"]).fetch())  # Http


def through_boto():
    return table.scan(FilterExpression="attribute_exists(boto)")  # boto
