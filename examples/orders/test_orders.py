import pytest
from botocore.exceptions import ClientError
from orders import Orders


@pytest.fixture(scope="session")
def orders():
    """Filled once. The plugin undoes whatever a test then changes."""
    orders = Orders()
    orders.place("customer-1", "2030-01-01", "sku-1")
    orders.place("customer-1", "2030-01-02", "sku-31")
    orders.place("customer-7", "2030-01-01", "sku-7")
    return orders


def products(found):
    return [order["product"] for order in found]


def test_an_order_is_placed_once(orders):
    orders.place("customer-1", "2030-02-01", "sku-7")
    with pytest.raises(ClientError, match="ConditionalCheckFailed"):
        orders.place("customer-1", "2030-02-01", "sku-8")


def test_a_customers_latest_order_comes_first(orders):
    assert products(orders.of_customer("customer-1")) == ["sku-31", "sku-1"]


def test_orders_are_found_by_product(orders):
    assert [order["customer"] for order in orders.of_product("sku-7")] == ["customer-7"]


def test_a_throttled_write_is_tried_again(orders, dowser):
    dowser.add_fault("throttle", table="orders", count=2)
    orders.place("customer-99", "2030-02-01", "sku-1")
    assert products(orders.of_customer("customer-99")) == ["sku-1"]
