"""Random Datastore requests over few keys and values, so that they meet often."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from bench.datastore_data import array, joined, where
from bench.differential import Dice
from bench.harness import Json

SCALARS = ["a", "b", "c"]
NUMBER = "n"
NESTED = "e.x"
ARRAY = "t"
RANGES = ["LESS_THAN", "LESS_THAN_OR_EQUAL", "GREATER_THAN", "GREATER_THAN_OR_EQUAL"]
NAN: Json = {"doubleValue": "NaN"}
NUMBERS: list[Json] = [
    *({"integerValue": str(n)} for n in (-(2**63), -1, 0, 1, 2, 3, 2**63 - 1)),
    *({"doubleValue": x} for x in ("-Infinity", -1.5, 1.0, 2.5, 1e300)),
    NAN,
]
VALUES: list[Json] = [
    *NUMBERS,
    {"nullValue": None},
    *({"booleanValue": truth} for truth in (False, True)),
    *({"stringValue": word} for word in ("", "a", "a\0", "ab", "b", "é", "\uffee", "😀")),
    *({"blobValue": data} for data in ("", "YQ==", "YWM=")),
    *({"timestampValue": t} for t in ("1970-01-01T00:00:00.000002Z", "1901-02-03T04:05:06.789Z")),
    *({"geoPointValue": {"latitude": y, "longitude": x}} for y, x in ((1.5, 2.0), (-3.0, 4.0))),
    *({"keyValue": {"path": [{"kind": "A"} | name]}} for name in ({"id": "2"}, {"name": "x"})),
]


def named(name: str) -> Json:
    return {"name": name}


class Query(NamedTuple):
    query: Json
    paged: bool  # False also where the peer would repeat results after a cursor.


@dataclass
class Requests:
    """`modern` is for the Firestore emulator. Each peer is asked only what it can answer."""

    dice: Dice
    modern: bool

    def __post_init__(self) -> None:
        self.values = self.dice.some(VALUES, 4, 10)

    def key(self) -> Json:
        def element(kind: str, most: int) -> Json:
            names = [{"id": "1"}, {"name": "x"}, {"id": "-5"}, {"id": "10"}, {"name": "é"}]
            return {"kind": kind} | self.dice.choice(names[:most])

        parents = [element(self.dice.choice("AB"), 2) for _ in range(self.dice.randrange(3))]
        return {"path": [*parents, element("A" if self.dice.chance(0.85) else "B", 5)]}

    def value(self) -> Json:
        return self.dice.choice(self.values)

    def stored(self) -> Json:
        return self.maybe_excluded(self.value())

    def maybe_excluded(self, value: Json) -> Json:
        return value | ({"excludeFromIndexes": True} if self.dice.chance(0.07) else {})

    def entity(self, key: Json) -> Json:
        properties = {name: self.stored() for name in SCALARS}
        properties[NUMBER] = self.dice.choice(NUMBERS[1:6] + NUMBERS[8:11])
        element = self.value if self.modern else self.stored
        properties[ARRAY] = array([element() for _ in range(self.dice.randint(1, 4))])
        properties["e"] = {"entityValue": {"properties": {"x": self.stored(), "y": self.value()}}}
        properties["any"] = self.dice.choice([*VALUES, array([]), {"entityValue": {}}])
        kept = {name: value for name, value in properties.items() if self.dice.chance(0.9)}
        return {"key": key, "properties": kept}

    def transform(self) -> Json:
        name = self.dice.choice([*SCALARS, NUMBER, NESTED, ARRAY])
        if name == ARRAY:
            operation = self.dice.choice(["appendMissingElements", "removeAllFromArray"])
            return {"property": name, operation: {"values": [self.value(), self.value()]}}
        operation = self.dice.choice(["increment", "maximum", "minimum"])
        return {"property": name, operation: self.maybe_excluded(self.dice.choice(NUMBERS))}

    def mutation(self, key: Json) -> Json:
        [operation] = self.dice.choices(["upsert", "insert", "update", "delete"], [12, 1, 1, 2])
        if operation == "delete":
            return {"delete": key}
        mutation: Json = {operation: self.entity(key)}
        if self.modern and self.dice.chance(0.2):
            mutation["propertyMask"] = {"paths": self.dice.some([*SCALARS, NESTED, ARRAY], 1, 4)}
        if self.modern and self.dice.chance(0.2):
            mutation["propertyTransforms"] = [
                self.transform() for _ in self.dice.some([1, 2], 1, 2)
            ]
        return mutation

    def equality(self, name: str) -> Json:
        if self.modern and self.dice.chance(0.3):
            return where(name, "IN", array(self.dice.some(self.values, 1, 3)))
        return where(name, "EQUAL", self.value())

    def inequality(self, name: str, alone: bool) -> list[Json]:
        def operand() -> Json:
            return {"keyValue": self.key()} if name == "__key__" else self.value()

        if self.modern and alone and self.dice.chance(0.2):
            return [where(name, "NOT_EQUAL", operand())]
        if self.modern and alone and self.dice.chance(0.2):
            return [where(name, "NOT_IN", array([operand(), operand()]))]
        return [where(name, operator, operand()) for operator in self.dice.some(RANGES, 1, 2)]

    def filters(self, equal: list[str], ranged: list[str]) -> list[Json]:
        filters = [self.equality(name) for name in equal]
        if self.modern and len(filters) == 2 and self.dice.chance(0.6):
            filters = [joined("OR", *filters)]
        if ARRAY in equal and self.dice.chance(0.3):
            filters.append(self.equality(ARRAY))
        for name in ranged:
            alone = not any(word in str(filters) for word in ("IN'", "'OR'", "NOT_EQUAL"))
            filters += self.inequality(name, alone)
        if self.dice.chance(0.2):
            ancestor = {"keyValue": {"path": self.key()["path"][:1]}}
            filters.append(where("__key__", "HAS_ANCESTOR", ancestor))
        return filters

    def order(self, name: str) -> Json:
        return {"property": named(name), "direction": self.dice.choice(["ASCENDING", "DESCENDING"])}

    def orders(self, names: list[str], implied: list[str]) -> list[Json]:
        orders = [self.order(name) for name in names]
        ties_differ = self.modern and "DESCENDING" in str(orders)
        if ties_differ or (self.dice.chance(0.2) and (names or not implied)):
            orders += [self.order(name) for name in [*implied[len(names) :], "__key__"]]
        return orders

    def query(self) -> Query:
        """Ranges, sorts and projections each take the first of the unfiltered properties."""
        dice = self.dice
        equal = dice.some([*SCALARS, NESTED, ARRAY], 0, dice.choice([0, 1, 1, 2]))
        sortable = [*SCALARS, NESTED, NUMBER] + [ARRAY] * (not self.modern)
        free = [name for name in dice.sample(sortable, len(sortable)) if name not in equal]
        ranged = free[: dice.choice([0, 0, 1, 1, 2 if self.modern else 1])]
        sorted_by = free[: dice.randrange(3)]
        can_project = self.modern or NAN not in self.values
        projected = free[: dice.randint(1, 3)] if can_project and dice.chance(0.3) else []
        distinct = projected[: dice.choice([0, 0, 0, 1, 2])]
        sorted_by = max(sorted_by, distinct, key=len)
        if projected and ARRAY in sorted_by:
            projected = max(projected, sorted_by, key=len)
        used = max(ranged, sorted_by, projected, key=len)
        if not used and dice.chance(0.3):
            ranged = ["__key__"]

        query: Json = {"kind": [named("A")], "order": self.orders(sorted_by, used)}
        if filters := self.filters(equal, ranged):
            query["filter"] = joined("AND", *filters)
        if projected or dice.chance(0.15):
            query["projection"] = [{"property": named(name)} for name in projected or ["__key__"]]
        if distinct:
            query["distinctOn"] = [named(name) for name in distinct]
        if dice.chance(0.25):
            query["offset"] = dice.randrange(6)
        if dice.chance(0.6):
            query["limit"] = dice.randint(1, 8)
        repeats = "distinctOn" in query if self.modern else ARRAY in used
        return Query(query, paged="limit" in query and not repeats)

    def aggregation(self) -> Json:
        query = self.query().query
        for field in ("projection", "distinctOn"):
            query.pop(field, None)
        choices: list[Json] = [
            {"count": {}},
            {"count": {"upTo": str(self.dice.randrange(6))}, "alias": "few"},
            {"sum": {"property": named(NUMBER)}},
            {"avg": {"property": named(NUMBER)}},
        ]
        return {"nestedQuery": query, "aggregations": self.dice.some(choices, 1, 3)}
