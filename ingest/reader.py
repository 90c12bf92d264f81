"""Read one submission: its title, crashes, facts and repros."""

from collections.abc import Sequence

from ingest.crash import Rule
from ingest.reading import Claim, Reading
from ingest.references import issue_ref
from ingest.submission import Submission
from ingest.traces import parse


def read_report(submission: Submission, rules: Sequence[Rule] = (), aliases: Sequence[str] = ()) -> Reading:
    """`aliases` are the lower-case names of the report's project, the canonical one first."""
    thread = submission.thread
    crashes = tuple(parse(submission.text, rules))
    proposed = (crashes and crashes[0].signature) or submission.text.strip().partition("\n")[0][:120]
    return Reading(
        title=submission.title or (thread and thread.title) or proposed,
        crashes=crashes,
        claims=tuple(
            Claim("affected", version, f"{name} {version}", name.lower(), confirmed=True)
            for name, version in submission.versions.items()
        ),
        repros=submission.files,
        command=submission.command,
        status="closed" if thread and thread.state == "closed" else "open",
        is_thread=bool(thread or issue_ref(submission.source)),
    )
