"""The index on Elasticsearch or OpenSearch. The DSL builds each body, and the bare transport sends it."""

import base64
import logging
import time
import uuid
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson
from django.conf import settings
from elastic_transport import NodeConfig, Transport, TransportError
from elasticsearch_dsl import Index, Keyword, Long, Mapping, Q, Search

from kb.search.index import Document, IndexUnavailable, Query

_SEARCH_SECONDS, _WRITE_SECONDS = 1.2, 30
#: After a failed search, lookups do not wait for the server again so soon.
_PAUSE_SECONDS = 2


class IndexMissing(IndexUnavailable):
    """The server answers, but has no index."""


class ServerIndex:
    def __init__(self) -> None:
        address = urlsplit(settings.ELASTICSEARCH_URL)
        headers = {}
        if settings.ELASTICSEARCH_API_KEY:
            headers["authorization"] = f"ApiKey {settings.ELASTICSEARCH_API_KEY}"
        elif address.username:
            login = f"{unquote(address.username)}:{unquote(address.password or '')}"
            headers["authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        is_tls = address.scheme == "https"
        node = NodeConfig(
            address.scheme,
            address.hostname or "",
            address.port or (443 if is_tls else 80),
            path_prefix=address.path.rstrip("/"),
            headers=headers,
            ca_certs=(is_tls and settings.ELASTICSEARCH_CA_FILE) or None,
            connections_per_node=20,
        )
        logging.getLogger("elastic_transport").setLevel(logging.ERROR)
        self.transport = Transport([node], max_retries=0, retry_on_status=())
        self.alias: str = settings.ELASTICSEARCH_INDEX
        self._paused_until = 0.0

    def call(self, method: str, path: str, body: Any = None, timeout: float = _WRITE_SECONDS) -> Any:
        """A list is sent as JSON Lines."""
        is_lines = isinstance(body, list)
        data = b"".join(orjson.dumps(line) + b"\n" for line in body) if is_lines else body
        headers = {"content-type": "application/x-ndjson" if is_lines else "application/json"}
        try:
            meta, reply = self.transport.perform_request(
                method, path, body=data, headers=headers, request_timeout=timeout
            )
        except TransportError as error:
            raise IndexUnavailable(f"the search server is out of reach ({type(error).__name__})") from error
        _check(meta.status)
        return reply

    def put(self, documents: Sequence[Document], index: str | None = None) -> None:
        lines: list[dict[str, Any]] = []
        for each in documents:
            lines.append({"index": {"_id": each.id, "version": 1, "version_type": "external_gte"}})
            lines.append({"id": each.id, "project": each.project_id, "terms": each.terms})
        self._write(lines, index, harmless=(409,))

    def remove(self, stack_ids: Sequence[int]) -> None:
        # With a version of its own, a delete would create the index if that were missing.
        lines = [{"delete": {"_id": each}} for each in stack_ids]
        self._write(lines, None, harmless=(404, 409))

    def _write(self, lines: list[dict[str, Any]], index: str | None, harmless: tuple[int, ...]) -> None:
        if not lines:
            return
        # Without `require_alias`, a write after the index was deleted would make one with no mappings.
        path = f"/{index}/_bulk" if index else f"/{self.alias}/_bulk?require_alias=true&refresh=true"
        for item in self.call("POST", path, lines)["items"]:
            [result] = item.values()
            if result["status"] not in harmless:
                _check(result["status"])

    def search(self, queries: Sequence[Query]) -> list[list[int]]:
        asked = [query for query in queries if query.weights or query.required]
        if not asked:
            return [[] for _ in queries]
        if time.monotonic() < self._paused_until:
            raise IndexUnavailable("the search server has just failed")
        try:
            lines = [line for query in asked for line in ({}, _body(query))]
            replies = self.call("POST", f"/{self.alias}/_msearch", lines, _SEARCH_SECONDS)["responses"]
            for reply in replies:
                _check(503 if reply.get("_shards", {}).get("failed") else reply.get("status", 500))
        except IndexUnavailable as error:
            self._paused_until = 0 if isinstance(error, IndexMissing) else time.monotonic() + _PAUSE_SECONDS
            raise
        found = ([hit["sort"][-1] for hit in reply["hits"]["hits"]] for reply in replies)
        return [next(found) if query.weights or query.required else [] for query in queries]

    def count(self) -> int:
        return int(self.call("GET", f"/{self.alias}/_count", timeout=3)["count"])

    def create(self) -> str:
        """A new index that nothing uses yet."""
        name = f"{self.alias}-{uuid.uuid4().hex[:12]}"
        mapping = Mapping().field("id", Long()).field("project", Keyword())
        # Names were split into their parts before they became terms, the same for both back ends.
        mapping.field("terms", Keyword(doc_values=False)).meta("dynamic", "strict").meta(
            "source", enabled=False
        )
        index = Index(name).settings(number_of_shards=1, auto_expand_replicas="0-1")
        index.mapping(mapping)
        self.call("PUT", f"/{name}", index.to_dict())
        return name

    def swap_in(self, name: str) -> None:
        self.call("POST", f"/{name}/_refresh")
        try:
            old = list(self.call("GET", f"/_alias/{self.alias}"))
        except IndexMissing:
            old = []
        # `must_exist` fails the swap if another one came first.
        actions: list[dict[str, Any]] = [
            {"remove": {"index": each, "alias": self.alias, "must_exist": True}} for each in old
        ]
        self.call("POST", "/_aliases", {"actions": [*actions, {"add": {"index": name, "alias": self.alias}}]})
        for each in old:
            self.drop(each)

    def drop(self, name: str) -> None:
        self.call("DELETE", f"/{name}")


def _check(status: int) -> None:
    if status == 404:
        raise IndexMissing("the search server has no index yet; run `crashkb reindex`")
    if status >= 300:
        cause = "refused the credentials" if status in (401, 403) else "failed"
        raise IndexUnavailable(f"the search server {cause} (status {status})")


def _body(query: Query) -> dict[str, Any]:
    filters = [Q("term", terms=term) for term in query.required]
    if query.project_id is not None:
        filters.append(Q("term", project=query.project_id))
    should = [
        Q("constant_score", filter=Q("term", terms=term), boost=weight)
        for term, weight in query.weights.items()
    ]
    search = Search().query(
        Q("bool", filter=filters, should=should, minimum_should_match=int(not query.required))
    )
    search = search.sort("_score", "-id").extra(
        size=query.limit, track_total_hits=False, stored_fields="_none_"
    )
    return dict(search.to_dict())
