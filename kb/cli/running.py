import os
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

import click

from ingest.errors import InputError
from ingest.limits import MB
from ingest.traces import parse
from kb.cli.failure import Failure
from kb.cli.looking_up import answer_for
from kb.cli.printing import answer_text
from kb.cli.remote import url_option

#: A crash is at the end of the output, so only so much of each stream is kept.
_KEPT_BYTES = 2 * MB
_CRASH_SIGNALS = {signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP}


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--gdb", is_flag=True, help="If it dies without a trace, run it again under gdb to get one.")
@url_option
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def run(gdb: bool, url: str | None, command: tuple[str, ...]) -> None:
    """Run COMMAND and, if it crashes, look the crash up.

    The answer goes to standard error, and the exit status is the command's.

    Example: crashkb run -- clang -O2 -c reduced.c
    """
    try:
        status, output = _run_through(command)
    except OSError as error:
        click.echo(f"crashkb: {command[0]}: {error.strerror}", err=True)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)
    status = 128 - status if status < 0 else status
    try:
        if status:
            _explain(command, output, url, is_killed=status - 128 in _CRASH_SIGNALS, gdb=gdb)
    except (Failure, InputError) as error:
        click.echo(f"crashkb: the lookup failed: {error}", err=True)
    sys.exit(status)


def _explain(command: Sequence[str], output: str, url: str | None, *, is_killed: bool, gdb: bool) -> None:
    crashes = parse(output)
    if is_killed and not any(len(crash.frames) > 1 for crash in crashes):
        if gdb:
            click.echo("crashkb: it died without a trace; running it again under gdb.", err=True)
            crashes = parse(output := _under_gdb(command))
        else:
            click.echo("crashkb: it died without a trace. `crashkb run --gdb -- COMMAND` gets one.", err=True)
        if gdb and not crashes:
            click.echo("crashkb: gdb gave no trace; it may not have crashed this time.", err=True)
    if crashes:
        click.echo(f"\ncrashkb: {answer_text(answer_for(output, url))}", err=True)


def _run_through(command: Sequence[str]) -> tuple[int, str]:
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    # The terminal sends Ctrl-C to the command too.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    tails: list[deque[bytes]] = [deque(), deque()]
    streams = zip(
        (process.stdout, process.stderr), (sys.stdout.buffer, sys.stderr.buffer), tails, strict=True
    )
    copiers = [threading.Thread(target=_copy, args=each) for each in streams]
    for copier in copiers:
        copier.start()
    for copier in copiers:
        copier.join()
    return process.wait(), "\n".join(b"".join(tail).decode(errors="replace") for tail in tails)


def _copy(source: IO[bytes], target: IO[bytes], tail: deque[bytes]) -> None:
    size = 0
    with source, suppress(BrokenPipeError):
        while chunk := os.read(source.fileno(), 65536):
            tail.append(chunk)
            size += len(chunk)
            while size > _KEPT_BYTES:
                size -= len(tail.popleft())
            target.write(chunk)
            target.flush()


def _under_gdb(command: Sequence[str]) -> str:
    if not shutil.which("gdb"):
        raise Failure("gdb is not installed")
    options = ["-nx", "-batch", "-ex", "set width 0", "-ex", "run", "-ex", "bt 300", "--args"]
    done = subprocess.run(
        ["gdb", *options, *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.stdout[-_KEPT_BYTES:].decode(errors="replace")
