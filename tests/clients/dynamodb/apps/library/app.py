"""A library in several tables, on PynamoDB. With MENDED set, it has none of its mistakes."""

import os

from pynamodb.attributes import BooleanAttribute, NumberAttribute, UnicodeAttribute
from pynamodb.indexes import AllProjection, GlobalSecondaryIndex, IncludeProjection
from pynamodb.indexes import KeysOnlyProjection as KeysOnly
from pynamodb.models import Model

MENDED = "MENDED" in os.environ


def meta(name):
    settings = {"host": os.environ["AWS_ENDPOINT_URL_DYNAMODB"], "billing_mode": "PAY_PER_REQUEST"}
    return type("Meta", (), {"table_name": name, **settings})


def index(partition, sort=None, projection=None):
    settings = {"index_name": f"by-{partition}-{sort}", "projection": projection or AllProjection()}
    keys = {partition: UnicodeAttribute(hash_key=True)}
    if sort:
        keys[sort] = UnicodeAttribute(range_key=True)
    return type("Index", (GlobalSecondaryIndex,), {"Meta": type("Meta", (), settings), **keys})()


class Member(Model):
    Meta = meta("members")
    member_id = UnicodeAttribute(hash_key=True)
    email = UnicodeAttribute()
    card = UnicodeAttribute()
    town = UnicodeAttribute()
    blocked = BooleanAttribute(default=False)
    by_card = index("card")
    if MENDED:
        by_email = index("email")
    else:
        by_town = index("town")


class Book(Model):
    Meta = meta("books")
    isbn = UnicodeAttribute(hash_key=True)
    title = UnicodeAttribute()
    author = UnicodeAttribute()
    publisher = UnicodeAttribute()
    language = UnicodeAttribute()
    genre = UnicodeAttribute()
    binding = UnicodeAttribute()
    blurb = UnicodeAttribute()
    by_author = index("author", "isbn", IncludeProjection(["title"]) if MENDED else None)
    by_publisher = index("publisher", "isbn", None if MENDED else KeysOnly())


class Loan(Model):
    Meta = meta("loans")
    member_id = UnicodeAttribute(hash_key=True)
    isbn = UnicodeAttribute(range_key=True)
    due = UnicodeAttribute()
    branch = UnicodeAttribute()
    overdue = BooleanAttribute(default=False)
    overdue_at = UnicodeAttribute(null=True)
    if MENDED:
        by_overdue = index("overdue_at")
    else:
        by_due = index("member_id", "due")


class Hold(Model):
    Meta = meta("holds")
    isbn = UnicodeAttribute(hash_key=True)
    place = UnicodeAttribute(range_key=True)
    member_id = UnicodeAttribute()
    priority = NumberAttribute()
    status = UnicodeAttribute()
    desk = UnicodeAttribute(null=True)
    by_status = index("desk" if MENDED else "status", "place")


class Visit(Model):
    Meta = meta("visits")
    log = UnicodeAttribute(hash_key=True)
    at = UnicodeAttribute(range_key=True)
    member_id = UnicodeAttribute()
    purpose = UnicodeAttribute()


MODELS = [Member, Book, Loan, Hold, Visit]


def join(who, town):
    Member(who, email=f"{who}@example.com", card=f"card-{who}", town=town).save()


def member_by_email(email):
    return next(Member.by_email.query(email) if MENDED else Member.scan(Member.email == email))


def block_card(card):
    member = next(Member.by_card.query(card))
    member.update([Member.blocked.set(True)], condition=Member.card == card if MENDED else None)


def towns(members):
    found = Member.batch_get(members) if MENDED else Member.scan()
    return sorted({member.town for member in found})


def shelve(isbn, title, author, publisher="Pica", **facets):
    facets = {"language": "en", "genre": "novel", "binding": "paper"} | facets
    Book(
        isbn, title=title, author=author, publisher=publisher, blurb="Gripping. " * 250, **facets
    ).save()


def titles_by(author):
    return [book.title for book in Book.by_author.query(author, attributes_to_get=["title"])]


def catalogue_of(publisher):
    books = list(Book.by_publisher.query(publisher))
    return books if MENDED else list(Book.batch_get([book.isbn for book in books]))


def search(publisher, **facets):
    if MENDED:
        books = Book.by_publisher.query(publisher)
        return [b for b in books if all(getattr(b, name) == v for name, v in facets.items())]
    condition = None
    for name, value in facets.items():
        condition &= getattr(Book, name) == value
    return list(Book.scan(condition))


def lend(who, isbn, due, overdue=False):
    marker = "main" if overdue and MENDED else None
    Loan(who, isbn, due=due, branch="main", overdue=overdue, overdue_at=marker).save()


def overdue_loans():
    return list(Loan.by_overdue.scan() if MENDED else Loan.scan(Loan.overdue == True))  # noqa: E712


def loans_by_due_date(who):
    return (
        sorted(Loan.query(who), key=lambda loan: loan.due)
        if MENDED
        else list(Loan.by_due.query(who))
    )


def hold(isbn, who, priority):
    place = who if MENDED else f"{priority:04}#{who}"
    Hold(
        isbn, place, member_id=who, priority=priority, status="waiting", desk=f"waiting#{isbn}"
    ).save()


def promote(isbn, who, priority):
    [old] = (each for each in Hold.query(isbn) if each.member_id == who)
    if not MENDED:
        old.delete()
    hold(isbn, who, priority)


def waiting(isbn):
    found = Hold.by_status.query(f"waiting#{isbn}" if MENDED else "waiting")
    return [each.member_id for each in sorted(found, key=lambda each: each.priority)]


def visit(who, at, purpose):
    Visit(who if MENDED else "VISITS", at, member_id=who, purpose=purpose).save()


def last_visit_for(who, purpose):
    log, wanted = who if MENDED else "VISITS", Visit.purpose == purpose
    pages = Visit.query(log, filter_condition=wanted, scan_index_forward=False, limit=2)
    if MENDED:
        return list(pages)[0].at
    return next(pages.page_iter)["Items"][0]["at"]["S"]
