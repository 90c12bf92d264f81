"""A crash and its frames, the same whichever tool printed them."""

from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal[
    "segfault",
    "abort",
    "assertion",
    "exception",
    "panic",
    "memory-error",
    "stack-overflow",
    "arithmetic",
    "hang",
    "unknown",
]
KINDS = get_args(Kind)


@dataclass(frozen=True, slots=True)
class Frame:
    function: str | None = None
    file: str | None = None
    line: int | None = None
    module: str | None = None
    #: Why the frame does not count, or None if it does.
    skipped: str | None = None
    #: The address as printed, or else the offset in the module.
    address: int | None = None


@dataclass(frozen=True, slots=True)
class Crash:
    kind: Kind
    format: str
    message: str | None = None
    site: str | None = None
    signature: str | None = None
    fingerprint: str | None = None
    #: Innermost first.
    frames: tuple[Frame, ...] = ()
    #: The site's place in `frames`; None if there is no site, or if only the message names it.
    site_index: int | None = None
    #: The compiler pass or query that was running.
    failing_pass: str | None = None
    #: The command line that crashed, where the tool prints it.
    command: str | None = None
    #: For a trace without symbols: says so, and how to get them from this tool.
    advice: str | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    """A site's own rule about frames. Each pattern is RE2, and must match the whole name or path."""

    #: `skip`: the frame never counts. `generic`: it counts, but its caller is needed to identify a crash.
    action: Literal["skip", "generic"]
    function: str
    reason: str
    module: str = ""
    path: str = ""
