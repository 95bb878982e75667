"""A shop's orders, in one DynamoDB table."""

from collections.abc import Callable, Iterator
from typing import Any

import boto3
from boto3.dynamodb.conditions import Attr, Key

Order = dict[str, Any]


class Orders:
    def __init__(self) -> None:
        self._table = boto3.resource("dynamodb").Table("orders")

    def place(self, customer: str, placed: str, product: str) -> None:
        self._table.put_item(
            Item={"customer": customer, "placed": placed, "product": product},
            ConditionExpression=Attr("placed").not_exists(),
        )

    def of_customer(self, customer: str) -> list[Order]:
        """The latest first."""
        key = Key("customer").eq(customer)
        return list(_all(self._table.query, KeyConditionExpression=key, ScanIndexForward=False))

    def of_product(self, product: str) -> list[Order]:
        """Reads the whole table: `dowser check` proposes the index that would avoid that."""
        return list(_all(self._table.scan, FilterExpression=Attr("product").eq(product)))


def _all(read: Callable[..., Any], **request: Any) -> Iterator[Order]:
    while True:
        page = read(**request)
        yield from page["Items"]
        if "LastEvaluatedKey" not in page:
            return
        request["ExclusiveStartKey"] = page["LastEvaluatedKey"]
