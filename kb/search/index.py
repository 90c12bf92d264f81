"""What a back end must do. It only fetches candidates, so both give the same answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Protocol

from django.conf import settings

if TYPE_CHECKING:
    from kb.search.server import ServerIndex


class IndexUnavailable(Exception):
    """The index is out of reach, too slow or missing."""


@dataclass(frozen=True, slots=True)
class Document:
    #: The id of its `Stack`. The terms of an id never change.
    id: int
    project_id: int
    #: Distinct, short, and made of letters and digits. They are matched whole.
    terms: Sequence[str]


@dataclass(frozen=True, slots=True)
class Query:
    """Finds the documents that hold all of `required`, or if that is empty, any term of `weights`.

    The order is by the sum of the weights of the terms that a document holds, then the highest id first.
    """

    #: Positive whole numbers, so that sums are exact. With `required`, at most 200 terms.
    weights: Mapping[str, int] = field(default_factory=dict)
    required: Sequence[str] = ()
    project_id: int | None = None
    limit: int = 50


class Index(Protocol):
    def put(self, documents: Sequence[Document]) -> None:
        """Add or replace."""

    def remove(self, stack_ids: Sequence[int]) -> None:
        """An id that is not there is no error."""

    def search(self, queries: Sequence[Query]) -> list[list[int]]:
        """For each query, the ids of its best documents."""

    def count(self) -> int:
        """How many documents it holds."""


def current_index() -> Index:
    if settings.ELASTICSEARCH_URL:
        return server_index()
    from kb.search.embedded import EmbeddedIndex

    return EmbeddedIndex()


@cache
def server_index() -> "ServerIndex":
    # Its libraries take over a second to import, so the embedded path never does.
    from kb.search.server import ServerIndex

    return ServerIndex()
