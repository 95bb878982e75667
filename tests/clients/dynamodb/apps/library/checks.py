"""The tests share their tables, and empty them afterwards."""

import app
import pytest


@pytest.fixture(autouse=True)
def tables():
    for model in app.MODELS:
        if not model.exists():
            model.create_table()
    yield
    for model in app.MODELS:
        for item in list(model.scan()):
            item.delete()


@pytest.fixture
def members():
    for who, town in [("ann", "Leeds"), ("bob", "York"), ("cyd", "Leeds")]:
        app.join(who, town)


@pytest.fixture
def books():
    app.shelve("111", "Tides", "Lee", genre="poetry")
    app.shelve("222", "Dunes", "Lee", language="fr")
    app.shelve("333", "Ferns", "Roy", binding="cloth")
    app.shelve("444", "Moss", "Roy", language="fr", binding="cloth")


def test_a_member_is_found_by_email(members):
    assert app.member_by_email("bob@example.com").member_id == "bob"


def test_a_lost_card_is_blocked(members):
    app.block_card("card-ann")
    assert app.Member.get("ann").blocked


def test_towns(members):
    assert app.towns(["ann", "bob", "cyd"]) == ["Leeds", "York"]


def test_titles_of_an_author(books):
    assert app.titles_by("Lee") == ["Tides", "Dunes"]


def test_a_publishers_catalogue(books):
    assert sorted(book.title for book in app.catalogue_of("Pica")) == [
        "Dunes",
        "Ferns",
        "Moss",
        "Tides",
    ]


@pytest.mark.parametrize(
    ("facets", "count"),
    [
        ({"language": "fr"}, 2),
        ({"genre": "poetry"}, 1),
        ({"language": "fr", "binding": "cloth"}, 1),
        ({"genre": "novel", "binding": "cloth"}, 2),
    ],
)
def test_search(books, facets, count):
    assert len(app.search("Pica", **facets)) == count


def test_loans():
    for number in range(6):
        app.lend(["ann", "bob"][number % 2], f"11{number}", f"2030-01-0{9 - number}", number == 5)
    assert [loan.isbn for loan in app.overdue_loans()] == ["115"]
    assert [loan.isbn for loan in app.loans_by_due_date("ann")] == ["114", "112", "110"]


def test_a_hold_is_promoted():
    for priority, who in enumerate(["ann", "bob", "cyd"], start=5):
        app.hold("111", who, priority)
    app.promote("111", "cyd", 1)
    assert app.waiting("111") == ["cyd", "ann", "bob"]


def test_the_last_visit_to_borrow():
    for hour, purpose in enumerate(["borrow", "read", "borrow", "read"]):
        app.visit("ann", f"2030-01-01T1{hour}", purpose)
    assert app.last_visit_for("ann", "borrow") == "2030-01-01T12"
