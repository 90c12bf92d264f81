"""The count of documents that hold each term. In plain SQL, since a lookup reads a thousand of them."""

from collections.abc import Collection, Mapping

import orjson
from django.db import connection

from ingest.similarity.terms import ALL_PROSE, ALL_STACKS

# The terms go in one JSON parameter, so there is no limit on their number.
NUMBERS = {
    "sqlite": "SELECT value FROM json_each(%s)",
    "postgresql": "SELECT unnest(translate(%s, '[]', '{}')::bigint[])",
}
PAIRS = {
    "sqlite": "SELECT CAST(key AS INTEGER), value FROM json_each(%s) WHERE true",
    "postgresql": "SELECT key::bigint, value::integer FROM json_each_text(%s::json)",
}


def read_counts(terms: Collection[int]) -> dict[int, int]:
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id, count FROM kb_term WHERE id IN ({NUMBERS[connection.vendor]})",
            [orjson.dumps([ALL_STACKS, ALL_PROSE, *terms]).decode()],
        )
        return dict(cursor.fetchall())


def change_counts(changes: Mapping[int, int]) -> None:
    if not changes:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO kb_term (id, count) {PAIRS[connection.vendor]} "
            "ON CONFLICT (id) DO UPDATE SET count = kb_term.count + excluded.count",
            [orjson.dumps(changes, option=orjson.OPT_NON_STR_KEYS).decode()],
        )
        if lowered := [term for term, change in changes.items() if change <= 0]:
            cursor.execute(
                f"DELETE FROM kb_term WHERE count <= 0 AND id IN ({NUMBERS[connection.vendor]})",
                [orjson.dumps(lowered).decode()],
            )
