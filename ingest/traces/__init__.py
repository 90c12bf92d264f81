"""Reads crashes from whatever a tool printed. docs/formats.md lists the formats."""

from ingest.traces.crashes import crash_from_frames, parse

__all__ = ["crash_from_frames", "parse"]
