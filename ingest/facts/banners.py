"""Versions that a program prints about itself."""

import re

_BANNER = re.compile(r"\b([A-Za-z][\w+-]{1,30}) version:? v?(\d+(?:\.\d+)+(?:git)?)")


def versions_in(text: str) -> dict[str, str]:
    """Each component's version, as a paste's banners give it."""
    return {name.lower(): version for name, version in _BANNER.findall(text)} if " version" in text else {}
