"""Versions that a program prints about itself, or that show in the paths of its trace."""

import re
from collections.abc import Iterator, Sequence

from ingest.crash import Crash

VERSION = r"\d{1,4}(?:\.(?:\d{1,8}|x\b)){1,3}(?:git|svn|[-.]?(?:rc|alpha|beta|dev|pre)\.?\d{0,3}\b|-nightly)?"
# clang version 17.0.1    rustc 1.2.0-nightly (613e57b44 2015-06-01)    Node.js v20.20.2    GNU C17 (GCC) 12.1.0
_BANNER = re.compile(
    rf"""
      \b (?P<name> [A-Za-z][\w+-]{{1,30}} ) \ [Vv]ersion:?\ +v? (?P<version> {VERSION} )
    | ^[\ \t]* (?:note:\ )? (?P<tool> rustc | Node(?=\.js) | gcc | g\+\+ ) (?:\.js)? \ (?:\([^)\n]{{1,60}}\)\ )? v?
      (?P<number> {VERSION} )
    """,
    re.VERBOSE | re.MULTILINE,
)
# /opt/rocm-5.6.0/    /usr/src/debug/llvm-14.0.6.src/
_IN_PATH = re.compile(rf"[/\\-]([a-z][a-z+]{{1,30}})[-_]v?({VERSION})(?:\.src|\.orig|-\w{{1,12}})?(?=[/\\])")
_SAME_COMPONENT = {
    "clang": "llvm",
    "lld": "llvm",
    "flang": "llvm",
    "mlir": "llvm",
    "rustc": "rust",
    "g++": "gcc",
}
_FRAMES_READ = 8
_LONGEST_TEXT = 1_000_000
#: These run under nearly every crash, and are seldom what crashed.
ENVIRONMENT = frozenset(
    [
        "ubuntu",
        "debian",
        "fedora",
        "centos",
        "rhel",
        "arch",
        "linux",
        "kernel",
        "windows",
        "macos",
        "osx",
        "os",
        "android",
        "ios",
        "glibc",
        "libc",
        "gcc",
        "cmake",
        "ninja",
        "make",
        "python",
        "pip",
        "conda",
        "java",
        "jdk",
        "openjdk",
        "jre",
        "jvm",
        "cuda",
        "driver",
        "docker",
        "xcode",
        "msvc",
        "studio",
        "gdb",
        "valgrind",
        "binutils",
        "ld",
        "git",
        "bios",
        "firmware",
        "sles",
        "runtime",
        "numpy",
        "pytest",
        "node",
    ]
)


def component_of(name: str, aliases: Sequence[str] = ()) -> str:
    name = name.lower()
    name = name if name in aliases else _SAME_COMPONENT.get(name, name)
    return aliases[0] if name in aliases else name


def banners(text: str) -> Iterator[tuple[str, str, str]]:
    """The name, the version and the words, for each banner."""
    if "ersion" in text or "rustc" in text or "Node.js" in text or "(GCC)" in text:
        for found in _BANNER.finditer(text, 0, _LONGEST_TEXT):
            yield found["name"] or found["tool"], found["version"] or found["number"], found[0].strip()


def path_versions(crashes: Sequence[Crash]) -> Iterator[tuple[str, str, str]]:
    for crash in crashes[:3]:
        for frame in [each for each in crash.frames[:100] if not each.skipped][:_FRAMES_READ]:
            path = (frame.file or frame.module or "")[:400]
            for name, version in _IN_PATH.findall(path):
                if name not in ENVIRONMENT:
                    yield name, version, path


def versions_in(text: str, crashes: Sequence[Crash] = ()) -> dict[str, str]:
    """Each component's version, as a paste gives it. A banner outranks a path."""
    found = [*banners(text), *path_versions(crashes)]
    return {component_of(name): version for name, version, _ in reversed(found)}
