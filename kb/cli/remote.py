"""Calls another site's API."""

import os
from typing import Any

import click
import httpx

from ingest.errors import InputError
from kb.cli.failure import Failure

url_option = click.option(
    "--url",
    envvar="CRASHKB_URL",
    metavar="URL",
    help="A remote site (or CRASHKB_URL). Its token is CRASHKB_TOKEN.",
)


class RemoteSite:
    def __init__(self, url: str) -> None:
        token = os.environ.get("CRASHKB_TOKEN", "").strip()
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self.client = httpx.Client(headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=300)

    def post(self, path: str, **request: Any) -> tuple[int, Any]:
        """Raises `InputError` if the site refuses this one input, and `Failure` if it would refuse any."""
        try:
            reply = self.client.post(f"{self.url}/api/v1{path}", **request)
            document = reply.json()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure(f"the site could not be reached: {error}") from None
        except ValueError:
            raise Failure(
                f"that address did not answer as a crashkb site does (status {reply.status_code})"
            ) from None
        if reply.is_success:
            return reply.status_code, document
        detail = f"{document.get('detail') if isinstance(document, dict) else 'refused'}"
        if reply.status_code in (400, 413, 422):
            raise InputError(detail)
        raise Failure(f"the site answered {reply.status_code}: {detail}")
