"""What a thread says about its bug: commits, versions, workarounds and causes."""

from ingest.facts.banners import versions_in

__all__ = ["versions_in"]
