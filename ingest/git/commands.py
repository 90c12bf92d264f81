"""Runs git. Nothing from a thread ever reaches its command line."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ingest.errors import InputError
from ingest.redaction import redact

# https://host/a/b.git    git@host:a/b.git
_REMOTE = re.compile(r"(?:https?|ssh|git|file)://(?:[^-\s]\S*)|\w[\w.-]*@\w[\w.-]*:[^-\s]\S*")
_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file", "LC_ALL": "C"}


def git(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    command = ["git", "-C", str(folder), "-c", "log.showSignature=false", "-c", "core.fsmonitor=", *arguments]
    try:
        done = subprocess.run(
            command, input=feed, capture_output=True, env=os.environ | _ENVIRONMENT, timeout=7200
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"git could not be run: {type(error).__name__}") from None
    if done.returncode:
        raise InputError(f"git {arguments[0]}: {redact(done.stderr.decode(errors='replace').strip())[-400:]}")
    return done.stdout


def checked_location(location: str) -> str:
    """An address as it is, or a folder's full path."""
    if _REMOTE.fullmatch(location):
        if re.match(r"\w+://[^/@]*:[^/@]*@", location):
            raise InputError("leave the password out of the address, and give it to git's credential helper")
        return location
    if "\0" in location or not location or not Path(location).expanduser().is_dir():
        raise InputError(f"{location[:200]!r} is neither a folder nor the address of a git repository")
    return str(Path(location).expanduser().resolve())


def local_copy(location: str, mirror: Path) -> Path:
    """A folder is read where it is. An address is cloned to `mirror`, or fetched there."""
    if not _REMOTE.fullmatch(location):
        return Path(location)
    if mirror.exists():
        git(
            mirror,
            "fetch",
            "--quiet",
            "--prune",
            "--",
            location,
            "+refs/heads/*:refs/heads/*",
            "+refs/tags/*:refs/tags/*",
        )
        return mirror
    partial = mirror.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    mirror.parent.mkdir(parents=True, exist_ok=True)
    git(mirror.parent, "clone", "--quiet", "--bare", "--", location, partial.name)
    return partial.rename(mirror)


def patch_ids(folder: Path, hashes: Sequence[str]) -> dict[str, str]:
    found = {}
    for start in range(0, len(hashes), 200):
        feed = "\n".join(hashes[start : start + 200]).encode() + b"\n"
        patches = git(folder, "diff-tree", "--stdin", "-p", "--no-ext-diff", "--no-textconv", feed=feed)
        for line in git(folder, "patch-id", "--stable", feed=patches).decode().splitlines():
            patch_id, commit = line.split()
            found[commit] = patch_id
    return found
