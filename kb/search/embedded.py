"""The index as an FTS5 table of the SQLite database, written in the caller's transaction."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from kb.search.index import Document, Query

TABLE = "kb_stack_index"


class EmbeddedIndex:
    def put(self, documents: Sequence[Document]) -> None:
        rows = [(each.id, f"p{each.project_id} {' '.join(each.terms)}") for each in documents]
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT OR REPLACE INTO {TABLE} (rowid, terms) VALUES (%s, %s)", rows)

    def remove(self, stack_ids: Sequence[int]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM {TABLE} WHERE rowid = %s", [(each,) for each in stack_ids])

    def search(self, queries: Sequence[Query]) -> list[list[int]]:
        return [best_documents(query) for query in queries]

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {TABLE}")


def best_documents(query: Query) -> list[int]:
    # FTS5's own bm25() would order them unlike the search server, so each term is a search of its own.
    required = [*query.required, *([] if query.project_id is None else [f"p{query.project_id}"])]
    searches = [(weight, [term, *required]) for term, weight in query.weights.items()]
    if query.required:
        searches.append((0, required))
    if not searches:
        return []
    one = f"SELECT rowid AS id, %s AS weight FROM {TABLE} WHERE {TABLE} MATCH %s"
    if len(searches) == 1:
        sql = f"{one} ORDER BY rowid DESC"
    else:
        hits = " UNION ALL ".join([one] * len(searches))
        sql = f"SELECT id FROM ({hits}) GROUP BY id ORDER BY sum(weight) DESC, id DESC"
    values: list[Any] = [value for weight, terms in searches for value in (weight, " ".join(terms))]
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} LIMIT %s", [*values, query.limit])
        return [row[0] for row in cursor.fetchall()]


def rebuild() -> int:
    """Index every stack anew, and return their number. Lookups use the old index until it is done."""
    from django.db import transaction

    from kb.models import Stack
    from kb.search.stacks import batches, documents

    index = EmbeddedIndex()
    with transaction.atomic():
        index.clear()
        stack_ids = list(Stack.objects.order_by("id").values_list("id", flat=True))
        for batch in batches(stack_ids):
            index.put(documents(batch))
    return len(stack_ids)
