"""Each test has a table of its own."""

import os
import uuid

import app
import pytest


@pytest.fixture
def shop():
    shop = (app.Shop if "MENDED" in os.environ else app.CarelessShop)(
        f"shop-{uuid.uuid4().hex[:8]}"
    )
    for number, who in enumerate(["ann", "bob", "cyd"]):
        shop.add_customer(who, f"555-010{number}")
    yield shop
    shop.table.delete()


def each(items, name):
    return [item[name] for item in items]


def test_a_customer_is_found_by_phone(shop):
    assert shop.customer_by_phone("555-0101")["customerId"] == "bob"


def test_an_email_is_verified(shop):
    shop.verify_email("ann@example.com")
    assert shop.customer("ann")["verified"]


def test_addresses(shop):
    shop.add_address("ann", "home", "10001")
    shop.add_address("ann", "work", "10002")
    shop.place_order("ann", "o-100", 1)
    assert each(shop.addresses("ann"), "label") == ["home", "work"]


def test_latest_orders(shop):
    for day, who in enumerate(["ann", "bob", "ann"], start=1):
        shop.place_order(who, f"o-10{day}", day)
    assert each(shop.latest_orders(), "orderId") == ["o-103", "o-102", "o-101"]


def test_shipped_orders(shop):
    for day, status in enumerate(["SHIPPED", "PLACED", "PLACED", "PLACED"], start=1):
        shop.place_order("ann", f"o-10{day}", day, status)
    assert each(shop.shipped_orders("ann", 3), "orderId") == ["o-101"]


def test_products(shop):
    shop.add_product("p-1", "kitchen", "red mug")
    shop.add_product("p-2", "kitchen", "blue plate")
    shop.add_product("p-3", "garden", "green hose")
    assert each(shop.shelf("kitchen"), "title") == ["red mug", "blue plate"]
    assert each(shop.search("hose"), "title") == ["green hose"]


def test_reviews(shop):
    for sku, who in [("p-1", "ann"), ("p-2", "ann"), ("p-1", "bob")]:
        shop.review(sku, who, f"{who} likes {sku}")
    assert each(shop.reviews_by("ann"), "text") == ["ann likes p-1", "ann likes p-2"]


def test_unread_messages(shop):
    for number in range(6):
        shop.notify("ann", number, read=number != 4)
    assert each(shop.unread(), "SK") == ["MSG#4"]


def test_points_change_the_leader(shop):
    shop.set_points("ann", 50)
    shop.set_points("bob", 70)
    shop.set_points("ann", 120, old=50)
    assert each(shop.leaders(), "customerId") == ["ann", "bob"]


def test_expired_coupons(shop):
    for month, code in enumerate(["SPRING", "SUMMER", "WINTER"], start=3):
        shop.add_coupon(code, f"2030-0{month}-01")
    assert each(shop.expired_coupons("2030-03-15"), "code") == ["SPRING"]
