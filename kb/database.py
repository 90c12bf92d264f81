"""What the ORM does not give: one writer at a time, and a few rows for each of many bugs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

_WRITE_LOCK = 0x6372617368


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer runs beside, so that two clients cannot both make one bug."""
    with transaction.atomic():
        # SQLite's transactions are IMMEDIATE, which is the same.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        yield


def rows(sql: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def rows_for_each(select: str, keys: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Runs a query with one parameter and a LIMIT for each key, in one statement."""
    parts = (f"SELECT * FROM ({select}) AS part{number}" for number in range(len(keys)))
    return rows(" UNION ALL ".join(parts), keys) if keys else []


def placeholders(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values)) or "NULL"
