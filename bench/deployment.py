"""A crashkb site for a benchmark, driven through its command line."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg

_CRASHKB = str(Path(sys.executable).with_name("crashkb"))


class Deployment:
    def __init__(self, home: Path, servers: Mapping[str, str]) -> None:
        self.home, self.servers = home, servers
        self.env = os.environ | {"CRASHKB_HOME": str(home), **servers}
        self.token = subprocess.check_output([_CRASHKB, "token", "bench"], env=self.env, text=True).strip()

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([_CRASHKB, *arguments], env=self.env)

    @contextmanager
    def serving(self) -> Iterator[httpx.Client]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        processes = [
            self.start("serve", "--port", str(port)),
            *([self.start("worker")] if self.servers else []),
        ]
        headers = {"Authorization": f"Bearer {self.token}"}
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120, trust_env=False
            ) as api:
                for _ in range(120):
                    time.sleep(1)
                    with suppress(httpx.TransportError):
                        api.get("/healthz")
                        break
                time.sleep(5)  # The other processes are still starting.
                yield api
        finally:
            for process in processes:
                process.terminate()
                process.wait()

    def sizes(self) -> dict[str, int]:
        stacks = "SELECT count(*) FROM kb_stack"
        if not self.servers:
            with closing(sqlite3.connect(path := self.home / "crashkb.sqlite3")) as file:
                return {
                    "stacks": file.execute(stacks).fetchall()[0][0],
                    "database MB": path.stat().st_size >> 20,
                }
        with psycopg.connect(self.servers["DATABASE_URL"]) as database:
            [(count, size)] = database.execute(
                f"SELECT ({stacks}), pg_database_size(current_database())"
            ).fetchall()
        store = httpx.get(f"{self.servers['ELASTICSEARCH_URL']}/crashkb/_stats/store").json()["_all"][
            "primaries"
        ]["store"]
        return {"stacks": count, "database MB": size >> 20, "index MB": store["size_in_bytes"] >> 20}
