"""Random DynamoDB requests over few keys and values, so that they meet often."""

from __future__ import annotations

import re
from base64 import b64decode
from collections.abc import Callable
from decimal import Decimal

from bench.differential import Dice
from bench.dynamodb_data import Call, create_table, definitions, key_schema
from bench.harness import Json

NUMBERS = ["0", "1", "-1", "10", "-0.001", "2.50", "1e2", "1E-130", "9" * 38]
SCALARS: dict[str, list[str]] = {
    "S": ["a", "ab", "b", "Z", "é", "\uffee", "😀"],
    "N": NUMBERS,
    "B": ["AA==", "AAA=", "YQ==", "YWI=", "/w=="],
}
TYPES = ["S", "N", "B", "BOOL", "NULL", "SS", "NS", "BS", "L", "M"]
# Most values of an attribute have its usual type, so that most expressions do something.
USUAL = {"s": "S", "n": "N", "b": "B", "ss": "SS", "ns": "NS", "l": "L", "m": "M"}
PATHS = USUAL | {"l[0]": "N", "l[2]": "S", "m.x": "N", "m.y": "L", "m.y[1]": "S", "z": "BOOL"}
COMPARATORS = ["=", "<>", "<", "<=", ">", ">="]
INDEXES = {"global": ("gp", "gs"), "local": ("pk", "ls")}


def ordered(values: list[Json]) -> list[Json]:
    [kind] = values[0]
    if kind == "N":
        return sorted(values, key=lambda value: Decimal(value[kind]))
    return sorted(values, key=lambda v: b64decode(v[kind]) if kind == "B" else v[kind].encode())


class Placeholders:
    """Collects the values of one request's expressions."""

    def __init__(self) -> None:
        self._values: Json = {}

    def __call__(self, value: Json) -> str:
        name = f":v{len(self._values)}"
        self._values[name] = value
        return name

    def between(self, *bounds: Json) -> str:
        return "BETWEEN {} AND {}".format(*map(self, ordered(list(bounds))))

    def fields(self) -> Json:
        return {"ExpressionAttributeValues": self._values} if self._values else {}


class Requests:
    def __init__(self, dice: Dice, table: str) -> None:
        self.dice = dice
        self.table = {"TableName": table}
        self.key_types = {n: dice.choice("SNB") for n in ("pk", "sk", "gp", "gs", "ls")}
        self.projections = {n: dice.choice(["ALL", "ALL", "KEYS_ONLY", "INCLUDE"]) for n in INDEXES}

    def create_table(self) -> Call:
        def index(name: str) -> list[Json]:
            projection: Json = {"ProjectionType": self.projections[name]}
            if projection["ProjectionType"] == "INCLUDE":
                projection["NonKeyAttributes"] = ["n", "m", "pad"]
            return [key_schema(*INDEXES[name]) | {"IndexName": name, "Projection": projection}]

        return create_table(
            self.table["TableName"],
            GlobalSecondaryIndexes=index("global"),
            LocalSecondaryIndexes=index("local"),
            **definitions(**self.key_types),
        )

    def value(self, kind: str, depth: int = 0) -> Json:
        """Now and then of another kind."""
        if self.dice.chance(0.05):
            kind = self.dice.choice(TYPES if depth < 2 else TYPES[:-2])
        return self.exactly(kind, depth)

    def exactly(self, kind: str, depth: int = 0) -> Json:
        dice = self.dice
        if kind in SCALARS:
            return {kind: dice.choice(SCALARS[kind])}
        if kind in ("SS", "NS", "BS"):
            return {kind: dice.some(SCALARS[kind[0]][:5], 1, 3)}
        if kind == "L":
            return {kind: [self.value(t, depth + 1) for t in "NSS"[: dice.randrange(4)]]}
        if kind == "M":
            return {kind: {"x": self.value("N", depth + 1), "y": self.value("L", depth + 1)}}
        return {kind: kind == "NULL" or dice.chance(0.5)}

    def key_value(self, name: str) -> Json:
        kind = self.key_types[name]
        return {kind: self.dice.choice(SCALARS[kind][: 3 if name in ("pk", "gp") else None])}

    def key(self) -> Json:
        return {name: self.key_value(name) for name in ("pk", "sk")}

    def keys(self) -> list[Json]:
        return list({str(key): key for key in (self.key() for _ in range(3))}.values())

    def item(self, key: Json) -> Json:
        attributes = {name: self.value(kind) for name, kind in USUAL.items()}
        attributes |= {name: self.key_value(name) for name in ("gp", "gs", "ls")}
        attributes["pad"] = {"S": "x" * self.dice.choice([0, 900, 950, 4000])}
        return key | {name: value for name, value in attributes.items() if self.dice.chance(0.85)}

    def condition(self, bind: Placeholders, depth: int = 0) -> str:
        dice = self.dice
        if depth < 2 and dice.chance(0.35):
            left, right = self.condition(bind, depth + 1), self.condition(bind, depth + 1)
            form = dice.choice(["{} AND {}", "{} or {}", "NOT {} OR {}", "NOT ({} AND {})"])
            return form.format(left, right)
        path, other = dice.sample(list(PATHS), 2)
        kind = PATHS[path]
        scalar = kind[0] if kind[0] in SCALARS else "S"

        def operand(kind: str) -> str:
            return bind(self.exactly(kind))

        forms = [
            lambda: f"{path} {dice.choice(COMPARATORS[:2])} {bind(self.value(kind))}",
            lambda: f"{path} {dice.choice(COMPARATORS)} {operand(scalar)}",
            lambda: f"{path} {dice.choice(COMPARATORS)} {other}",
            lambda: f"{path} {bind.between(self.exactly(scalar), self.exactly(scalar))}",
            lambda: f"{path} IN ({bind(self.value(kind))}, {operand(scalar)}, {other})",
            lambda: f"attribute_exists({path})",
            lambda: f"attribute_not_exists({path})",
            lambda: f"attribute_type({path}, {bind({'S': dice.choice([kind, *TYPES[:3]])})})",
            lambda: f"begins_with({path}, {operand('B' if kind == 'B' else 'S')})",
            lambda: f"contains({path}, {operand(scalar)})",
            lambda: f"size({path}) {dice.choice(COMPARATORS)} {bind({'N': dice.choice('123')})}",
        ]
        return dice.choice(forms)()

    def action(self, bind: Placeholders, path: str) -> tuple[str, str]:
        dice = self.dice
        if dice.chance(0.2):
            return "REMOVE", path
        if path in self.key_types:
            return "SET", f"{path} = {bind(self.key_value(path))}"
        kind = PATHS[path]
        value = bind(self.exactly(kind))
        other = dice.choice([name for name in PATHS if PATHS[name] == kind])
        forms = [value, f"if_not_exists({other}, {value})"]
        if kind == "N":
            forms += [f"{other} + {value}", f"{value} - {other}"]
        if kind == "L":
            forms += [f"list_append({other}, {value})", f"list_append({value}, {other})"]
        if kind in ("N", "SS", "NS") and dice.chance(0.6):
            return "ADD" if kind == "N" or dice.chance(0.5) else "DELETE", f"{path} {value}"
        return "SET", f"{path} = {dice.choice(forms)}"

    def paths(self, choices: list[str]) -> list[str]:
        """None leads into another, and later elements of a list come first."""
        chosen = sorted(self.dice.some(choices, 1, 3), reverse=True)
        outer = tuple(path + step for path in chosen for step in ".[")
        return [path for path in chosen if not path.startswith(outer)]

    def update(self, bind: Placeholders) -> str:
        clauses: dict[str, list[str]] = {}
        for path in self.paths([*PATHS, "gp", "gs", "ls"]):
            verb, action = self.action(bind, path)
            clauses.setdefault(verb, []).append(action)
        return " ".join(f"{verb} {', '.join(actions)}" for verb, actions in clauses.items())

    def write(self, operation: str, key: Json) -> Json:
        """The fields that a single write shares with a part of a transaction."""
        bind = Placeholders()
        fields: Json = {"Item": self.item(key)} if operation == "Put" else {"Key": key}
        if operation == "Update":
            fields["UpdateExpression"] = self.update(bind)
        # dynoxide mistakes nested paths that are not there.
        if nested := re.findall(r"\w[.\[][\w.\[\]]+", fields.get("UpdateExpression", "")):
            fields["ConditionExpression"] = " AND ".join(f"attribute_exists({p})" for p in nested)
        elif operation == "ConditionCheck" or self.dice.chance(0.3):
            fields["ConditionExpression"] = self.condition(bind)
            fields["ReturnValuesOnConditionCheckFailure"] = self.dice.choice(["NONE", "ALL_OLD"])
        return self.table | fields | bind.fields()

    def projection(self) -> Json:
        paths = self.paths(list(PATHS))
        return {"ProjectionExpression": ", ".join(paths)} if self.dice.chance(0.3) else {}

    def key_condition(self, bind: Placeholders, partition: str, sort: str) -> str:
        def operand() -> str:
            return bind(self.key_value(sort))

        equality = f"{partition} = {bind(self.key_value(partition))}"
        forms = [
            lambda: equality,
            lambda: (
                f"{equality} AND {sort} {self.dice.choice(['=', *COMPARATORS[2:]])} {operand()}"
            ),
            lambda: (
                f"{sort} {bind.between(self.key_value(sort), self.key_value(sort))} AND {equality}"
            ),
            lambda: f"{equality} AND begins_with({sort}, {operand()})",
        ]
        return self.dice.choice(forms[: 3 if self.key_types[sort] == "N" else 4])()

    def read_many(self, operation: str) -> Json:
        dice, bind = self.dice, Placeholders()
        index = dice.choice([None, *INDEXES])
        fields: Json = {"IndexName": index} if index else self.projection()
        if operation == "Query":
            names = INDEXES[index] if index else ("pk", "sk")
            fields["KeyConditionExpression"] = self.key_condition(bind, *names)
            fields["ScanIndexForward"] = dice.chance(0.5)
        whole = not index or self.projections[index] == "ALL"
        if whole and dice.chance(0.6):
            fields["FilterExpression"] = self.condition(bind)
        if dice.chance(0.4):
            fields["Limit"] = dice.randint(1, 5)
        if "ProjectionExpression" not in fields and dice.chance(0.2):
            fields["Select"] = dice.choice(
                ["COUNT", "ALL_ATTRIBUTES"][: 1 + (whole or operation == "Query")]
            )
        fields["ConsistentRead"] = index != "global" and dice.chance(0.5)
        return self.table | fields | bind.fields()

    def call(self) -> Call:
        dice, name = self.dice, self.table["TableName"]

        def returning(*more: str) -> Json:
            return {"ReturnValues": dice.choice(["NONE", "ALL_OLD", *more])}

        def batched(key: Json) -> Json:
            if dice.chance(0.2):
                return {"DeleteRequest": {"Key": key}}
            return {"PutRequest": {"Item": self.item(key)}}

        def transacted(key: Json) -> Json:
            operation = dice.choice(["Put", "Update", "Update", "Delete", "ConditionCheck"])
            return {operation: self.write(operation, key)}

        def get(key: Json) -> Json:
            return self.table | {"Key": key} | self.projection()

        makers: dict[str, Callable[[], Json]] = {
            "PutItem": lambda: self.write("Put", self.key()) | returning(),
            "UpdateItem": lambda: (
                self.write("Update", self.key())
                | returning("ALL_NEW", "UPDATED_OLD", "UPDATED_NEW")
            ),
            "DeleteItem": lambda: self.write("Delete", self.key()) | returning(),
            "GetItem": lambda: get(self.key()) | {"ConsistentRead": dice.chance(0.5)},
            "Query": lambda: self.read_many("Query"),
            "Scan": lambda: self.read_many("Scan"),
            "BatchWriteItem": lambda: {"RequestItems": {name: [batched(k) for k in self.keys()]}},
            "BatchGetItem": lambda: {
                "RequestItems": {name: {"Keys": self.keys()} | self.projection()}
            },
            "TransactWriteItems": lambda: {"TransactItems": [transacted(k) for k in self.keys()]},
            "TransactGetItems": lambda: {"TransactItems": [{"Get": get(k)} for k in self.keys()]},
        }
        [operation] = dice.choices(list(makers), [4, 8, 1, 2, 5, 3, 1, 1, 2, 1])
        request = makers[operation]()
        if "[" in request.get("UpdateExpression", "") and "UPDATED" in request["ReturnValues"]:
            request["ReturnValues"] = "ALL_NEW"  # dynoxide would return whole lists.
        # dynoxide would charge a get only for what is projected.
        if operation not in ("GetItem", "TransactGetItems") or "Projection" not in str(request):
            request["ReturnConsumedCapacity"] = dice.choice(["TOTAL", "INDEXES"])
        return operation, request
