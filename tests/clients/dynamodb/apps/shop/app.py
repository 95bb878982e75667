"""A shop in one table, on the raw SDK. CarelessShop has the mistakes, and Shop mends each."""

import zlib

import boto3
from boto3.dynamodb.conditions import Attr, Key

SHARDS = 4


def shard(text):
    return zlib.crc32(text.encode()) % SHARDS


def key_of(item):
    return {"PK": item["PK"], "SK": item["SK"]}


def schema(prefix):
    return [
        {"AttributeName": f"{prefix}PK", "KeyType": "HASH"},
        {"AttributeName": f"{prefix}SK", "KeyType": "RANGE"},
    ]


class CarelessShop:
    projections = (
        {"ProjectionType": "ALL"},
        {"ProjectionType": "KEYS_ONLY"},
        {"ProjectionType": "INCLUDE", "NonKeyAttributes": ["title", "price"]},
    )

    def __init__(self, name):
        prefixes = ["GSI1", "GSI2", "GSI3"]
        self.table = boto3.resource("dynamodb").create_table(
            TableName=name,
            BillingMode="PAY_PER_REQUEST",
            KeySchema=schema(""),
            AttributeDefinitions=[
                {"AttributeName": prefix + part, "AttributeType": "S"}
                for prefix in ["", *prefixes]
                for part in ("PK", "SK")
            ],
            GlobalSecondaryIndexes=[
                {"IndexName": prefix, "KeySchema": schema(prefix), "Projection": projection}
                for prefix, projection in zip(prefixes, self.projections, strict=True)
            ],
        )

    def put(self, kind, pk, sk, **attributes):
        item = {"PK": pk, "SK": sk, "entityType": kind, **attributes}
        self.table.put_item(Item=item | self.index_keys(kind, item))

    def index_keys(self, kind, item):
        if kind == "Customer":
            return {"GSI1PK": f"EMAIL#{item['email']}", "GSI1SK": item["PK"]}
        if kind == "Order":
            return {"GSI1PK": "ORDER", "GSI1SK": item["placedAt"]}
        if kind == "Product":
            return {"GSI1PK": f"CATEGORY#{item['category']}", "GSI1SK": item["PK"]}
        if kind == "Review":
            return {"GSI2PK": f"AUTHOR#{item['authorId']}", "GSI2SK": item["PK"]}
        if kind == "Address":
            return {"GSI1PK": f"ZIP#{item['zip']}", "GSI1SK": item["PK"]}
        return {}

    def query(self, pk, prefix="", index="", **request):
        condition = Key(f"{index}PK").eq(pk)
        if prefix:
            condition &= Key(f"{index}SK").begins_with(prefix)
        if index:
            request["IndexName"] = index
        return self.table.query(KeyConditionExpression=condition, **request)["Items"]

    def scan(self, kind, condition):
        return self.table.scan(FilterExpression=Attr("entityType").eq(kind) & condition)["Items"]

    def add_customer(self, who, phone):
        pk = f"ORG#ACME#CUSTOMER#{who}"
        self.put("Customer", pk, "PROFILE", customerId=who, email=f"{who}@example.com", phone=phone)
        self.put("Seat", "ORG#ACME", f"SEAT#{who}", customerId=who)

    def customer(self, who):
        return self.table.get_item(Key={"PK": f"ORG#ACME#CUSTOMER#{who}", "SK": "PROFILE"})["Item"]

    def customer_by_phone(self, phone):
        return self.scan("Customer", Attr("phone").eq(phone))[0]

    def verify_email(self, email):
        [found] = self.query(f"EMAIL#{email}", index="GSI1")
        self.table.update_item(
            Key=key_of(found),
            UpdateExpression="SET verified = :yes",
            ExpressionAttributeValues={":yes": True},
            **self.still_has(email),
        )

    def still_has(self, email):
        return {}

    def add_address(self, who, label, code):
        self.put("Address", f"ORG#ACME#CUSTOMER#{who}", f"ADDRESS#{label}", label=label, zip=code)

    def addresses(self, who):
        only = Attr("entityType").eq("Address")
        return self.query(f"ORG#ACME#CUSTOMER#{who}", FilterExpression=only)

    def place_order(self, who, order, day, status="PLACED"):
        attributes = {"orderId": order, "placedAt": f"2030-01-{day:02}T10:00:00Z", "status": status}
        self.put("Order", f"ORG#ACME#CUSTOMER#{who}", f"ORDER#{order}", **attributes)

    def latest_orders(self):
        return self.query("ORDER", index="GSI1", ScanIndexForward=False)

    def shipped_orders(self, who, most):
        shipped = Attr("status").eq("SHIPPED")
        return self.query(
            f"ORG#ACME#CUSTOMER#{who}", "ORDER#", FilterExpression=shipped, Limit=most
        )

    def add_product(self, sku, category, title):
        attributes = {"sku": sku, "category": category, "title": title, "price": 5}
        self.put(
            "Product", f"PRODUCT#{sku}", "METADATA", description="Lovely. " * 300, **attributes
        )

    def shelf(self, category):
        return self.query(f"CATEGORY#{category}", index="GSI1", ProjectionExpression="title, price")

    def search(self, word):
        return self.scan("Product", Attr("title").contains(word))

    def review(self, sku, who, text):
        self.put("Review", f"PRODUCT#{sku}", f"REVIEW#{who}", authorId=who, text=text)

    def reviews_by(self, who):
        entries = self.query(f"AUTHOR#{who}", index="GSI2")
        return [self.table.get_item(Key=key_of(entry))["Item"] for entry in entries]

    def notify(self, who, number, read):
        self.put("Message", f"INBOX#{who}", f"MSG#{number}", read=read, text="Hello")

    def unread(self):
        return self.scan("Message", Attr("read").eq(False))

    def set_points(self, who, points, old=None):
        if old is not None:
            self.table.delete_item(Key={"PK": "SEASON#2030", "SK": f"SCORE#{old:06}#{who}"})
        attributes = {"customerId": who, "score": points, "updatedAt": f"2030-02-01T{points % 24}"}
        self.put("Standing", "SEASON#2030", f"SCORE#{points:06}#{who}", **attributes)

    def leaders(self):
        return self.query("SEASON#2030", ScanIndexForward=False)

    def add_coupon(self, code, ends):
        self.put("Coupon", f"COUPON#{code}", "METADATA", code=code, endsOn=ends)

    def expired_coupons(self, today):
        return self.scan("Coupon", Attr("endsOn").lt(today))


class Shop(CarelessShop):
    projections = ({"ProjectionType": "ALL"},) * 2 + CarelessShop.projections[2:]

    def index_keys(self, kind, item):
        keys = super().index_keys(kind, item)
        if kind == "Customer":
            return keys | {"GSI2PK": f"PHONE#{item['phone']}", "GSI2SK": item["PK"]}
        if kind == "Order":
            keys["GSI1PK"] = f"ORDER#{shard(item['orderId'])}"
            return keys | {"GSI2PK": f"{item['PK']}#{item['status']}", "GSI2SK": item["placedAt"]}
        if kind == "Product":
            return {"GSI3PK": keys["GSI1PK"], "GSI3SK": keys["GSI1SK"]}
        if kind == "Message" and not item["read"]:
            return {"GSI1PK": f"UNREAD#{shard(item['PK'])}", "GSI1SK": item["SK"]}
        if kind == "Standing":
            return {"GSI1PK": item["PK"], "GSI1SK": f"{item['score']:06}"}
        if kind == "Coupon":
            return {"GSI1PK": f"COUPON#{shard(item['code'])}", "GSI1SK": item["endsOn"]}
        return {} if kind == "Address" else keys

    def gather(self, label):
        return [item for n in range(SHARDS) for item in self.query(f"{label}#{n}", index="GSI1")]

    def customer_by_phone(self, phone):
        return self.query(f"PHONE#{phone}", index="GSI2")[0]

    def still_has(self, email):
        return {"ConditionExpression": Attr("email").eq(email)}

    def addresses(self, who):
        return self.query(f"ORG#ACME#CUSTOMER#{who}", "ADDRESS#")

    def latest_orders(self):
        return sorted(self.gather("ORDER"), key=lambda order: order["placedAt"], reverse=True)

    def shipped_orders(self, who, most):
        return self.query(f"ORG#ACME#CUSTOMER#{who}#SHIPPED", index="GSI2", Limit=most)

    def add_product(self, sku, category, title):
        super().add_product(sku, category, title)
        for word in title.split():
            self.put("Word", f"WORD#{word}", f"PRODUCT#{sku}", word=word, title=title)

    def shelf(self, category):
        return self.query(f"CATEGORY#{category}", index="GSI3", ProjectionExpression="title, price")

    def search(self, word):
        return self.query(f"WORD#{word}")

    def reviews_by(self, who):
        return self.query(f"AUTHOR#{who}", index="GSI2")

    def unread(self):
        return self.gather("UNREAD")

    def set_points(self, who, points, old=None):
        self.put("Standing", "SEASON#2030", f"CUSTOMER#{who}", customerId=who, score=points)

    def leaders(self):
        return self.query("SEASON#2030", index="GSI1", ScanIndexForward=False)

    def expired_coupons(self, today):
        return [coupon for coupon in self.gather("COUPON") if coupon["endsOn"] < today]
