"""Columns that take any text. PostgreSQL refuses NUL, and no database takes half a surrogate pair."""

import json
import re
from typing import TYPE_CHECKING, Any

import orjson
from django.db import models

UNSTORABLE = re.compile("[\0\ud800-\udfff]")

if TYPE_CHECKING:
    TextColumn = models.TextField[str, str]
    AnyColumn = models.Field[Any, Any]
else:
    TextColumn, AnyColumn = models.TextField, models.Field


def storable(text: str) -> str:
    if text.isascii() and "\0" not in text:
        return text
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


class SafeTextField(TextColumn):
    """Cleans what is stored and what is searched for alike."""

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else storable(str(value))


class PackedField(AnyColumn):
    """JSON that is only ever read whole. It is kept as text, because `jsonb` refuses an escaped NUL."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        if value is None:
            return None
        try:
            return orjson.dumps(value).decode()
        except orjson.JSONEncodeError:
            return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", json.dumps(value, ensure_ascii=False))

    def from_db_value(self, value: str | None, *context: object) -> Any:
        return None if value is None else orjson.loads(value)
