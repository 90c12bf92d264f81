"""Tell a post's own words from its code, output and quoted replies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

BlockKind = Literal["prose", "fenced", "output", "quote"]

_LONGEST_PROSE_LINE = 5000
_FENCE = re.compile(r"[ \t]{0,12}(?:[-*] |\d\. )?(`{3,20}|~{3,20})([^`]{0,200})$")
_MACHINE_START = re.compile(
    r"""
      \#(?:&\#8203;)?\d+:?\s+(?: 0x | \S+\ ?\( | \S+\ at\ \S+:\d | \S*:: )  # #3 0x00007f in abort ()
    | \d+:?\s+(?: \S+\s+ )? 0x                                            # 2  libc.so.6 0x00007f23
    | (?:\*\ )? (?:frame|thread)\ \#\d | at\ \S+(?::\d+\)?|\))$ | File\ " # frame #0: ...
    | \[\s*\d+[.:/%-] | \[\w{3}\ \w{3}\ | [IWEF]\[?\d\d[:\d] | \d{4}-\d\d-\d\d[T\ ]\d\d:  # [  3.10] [drm]
    | ==\d+== | \$\s | \((?:gdb|lldb)\) | --\ [A-Z] | 0x[0-9a-f] | \d+\.\t
    | \#\s?(?:include|define|if|ifdef|endif|pragma|good:|bad:|first\ \w+\ commit)\b | \#[!\[] | // | /\*
    | [%@!]\S+\ = | ;\ | [{}] | \|
    | (?:Get|Hit|Ign):\d | (?:Unpacking|Setting\ up|Selecting|Compiling|Downloading)\ \S+\ [(v]
    | Preparing\ to\ unpack | ii\s\s | \[pip3?\] | \[conda\] | Missing\ separate\ debuginfo
    | (?:error|warning|note)(?:\[\w+\])?:\ | line\ -?\d+: | PLEASE\ (?:submit|ATTACH)
    | (?:thread|task)\ '\S+'\ | (?:Program|Thread\ \d+\ \S+)\ received
    | \S+:\d+:(?:\d+:)?\s | \S+:\ \S+:\d+:\s | \S+:\ (?:fatal\ )?(?:error|warning):  # a.c:3:1: error
    | /(?!cherry)[\w.-]+/\S*(?:\s+[-\[(]|$)
    """,
    re.VERBOSE,
)
# On Mon, 3 Jan 2022, someone wrote:
_MAIL_TAIL = re.compile(r"On .{10,200} wrote:$|-+ ?Original Message|Reply to this email directly")
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(slots=True)
class Block:
    kind: BlockKind
    lines: list[str] = field(default_factory=list)
    #: What follows a fence's opening marks, usually a language.
    info: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")


def is_machine_line(line: str) -> bool:
    """Whether a line outside any fence is code or a program's output."""
    bare = line.strip()
    if len(bare) > _LONGEST_PROSE_LINE or _MACHINE_START.match(bare):
        return True
    if line.startswith(("    ", "\t")) and not bare.startswith(("- ", "* ")):
        return True
    # A sentence may end in a statement, but then it is mostly words.
    return bare.endswith((";", "{", "\\")) and sum(map(str.isalpha, bare.split())) < 7


def _kinds(lines: Iterator[str]) -> Iterator[tuple[BlockKind, str] | Block]:
    kind: BlockKind = "prose"
    for line in lines:
        bare = line.strip()
        if not bare:
            yield kind, ""
        elif ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
            yield _fenced(fence, lines)
        elif bare.endswith("```") and bare.count("```") == 1 and (fence := _FENCE.match("```")):
            yield "prose", bare[:-3]
            yield _fenced(fence, lines)
        elif bare.startswith(">"):
            kind = "quote"
            yield kind, bare.lstrip("> ")
        elif _MAIL_TAIL.match(bare):
            yield "quote", ""
        else:
            kind = "output" if is_machine_line(line) else "prose"
            yield kind, line


def _fenced(fence: re.Match[str], lines: Iterator[str]) -> Block:
    block = Block("fenced", info=fence[2].strip())
    for line in lines:
        if fence[1] in line and line.rstrip().endswith(fence[1]):
            block.lines.append(line.rstrip().rstrip(fence[1][0]))
            break
        block.lines.append(line)
    return block


def split_blocks(text: str) -> list[Block]:
    """The runs of prose, fenced code, unfenced code or output, and quotation, in order."""
    if "<!--" in text:
        text = _HTML_COMMENT.sub("", text)
    blocks: list[Block] = []
    for part in _kinds(iter(text.replace("\r\n", "\n").split("\n"))):
        if isinstance(part, Block):
            blocks.append(part)
        elif blocks and blocks[-1].kind == part[0]:
            blocks[-1].lines.append(part[1])
        elif part[1]:
            blocks.append(Block(part[0], [part[1]]))
    return blocks
