"""How people say that something works, fails or is in doubt. Patterns here match a clause's gist."""

import re
from typing import Literal

Outcome = Literal["works", "fails"]

_TERMS = {
    "bug": "crash(?:es|ing)?|bugs?|issues?|problems?|hangs?|seg ?faults?|asserts?|assertions?|ices?|regression"
    "|failures?|errors?|panics?|aborts?|deadlock|leak|miscompil\\w+|fault|race|overflow|freeze|exception"
    "|sigsegv|sigabrt|corruption|use-after-free|double free|infinite loop|lockup|timeout|ub|npe",
    "fixed": "fixed|resolved|solved|addressed|cured|corrected|repaired|closed|patched|taken care of"
    "|dealt with|sorted out|sorted",
    "fixes": "fix(?:e[sd])?|resolve[sd]?|solve[sd]?|address(?:e[sd])?|cure[sd]?|correct(?:s|ed)|repair(?:s|ed)"
    "|(?:takes?|took) care of|(?:gets?|got) rid of|eliminate[sd]?|sort(?:s|ed) out|deal[st] with",
    "landed": "landed|merged|committed|pushed|went in|checked in",
    "change": "pr|pull request|patch|commit|change|fix|branch|mr",
    "gone": "(?:go|goes|went|gone|going) away|disappear(?:s|ed)?|vanish(?:es|ed)?|gone",
    "gap": "(?:[\\w.+-]+,? ){0,3}?",
    "words": "(?:[^ §¤]+ ){0,8}?",
}


def phrases(lines: str) -> re.Pattern[str]:
    """One alternative a line, with a sample after `  # `. Spaces count, and `<term>` is a list of words."""
    alternatives = [line.partition("  # ")[0].strip() for line in lines.strip().split("\n")]
    pattern = re.sub(r"<([a-z]+)>", lambda term: f"(?:{_TERMS[term[1]]})", "|".join(alternatives))
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


GUESS = phrases(r"""
    maybe|might|may(?! \d)|perhaps|possibl[ey]|probabl[ey]|(?:un)?likely|hopefully|hope|hoping|presum\w+
    guess\w*|suspect\w*|suspicio\w+|wonder\w*|unsure|not (?:sure|certain|clear|know)|unclear|doubt|potential\w*
    could(?! not)|hunch|theory|speculat\w+|assum(?:e|ed|ing) (?:that|this|it)|supposed(?:ly)?|in theory
    untested|not (?:yet )?(?:tested|verified|checked|tried|confirmed)|fingers crossed|with (?:any )?luck|my bet
    (?:i|we) (?:had )?(?:thought|assumed|expected|believed)|at first|initially|claims?|meant to|intended to
""")
BELIEF = phrases(
    r"should|ought to|think|believe|seems?|seemingly|appears?|apparently|looks|sounds|afaict|expect"
)
CONDITION = phrases(r"""
    if|whether|unless|in case|(?:once|when|until) <words>(?:[§¤] )?(?:lands|merges|(?:is|gets) (?:merged|in|fixed))
""")
REQUEST = phrases(r"""
    please|pls|(?:can|could|would|will) (?:you|someone|anyone|somebody)|let (?:me|us) know
    ^(?:@\S+ )?(?:try|check|test|retest|verify)|you (?:can|could|might|should) (?:also )?try|worth (?:a )?try\w*
    (?:will|going to|plan to|have not|yet to|need to|let me) <gap>(?:try|tried|test|tested|check|checked|retest)
""")
FUTURE = phrases(
    r"will|would|going to|gonna|plan(?:s|ned|ning)?|intend|aim(?:ing)?|needs? to|to be|soon|want"
)
NEGATION = phrases(r"not(?! only)|never|no longer|neither|nor|none|nothing|unable|fail(?:s|ed)? to")
#: The clause is about some other bug than the thread's.
ELSEWHERE = phrases(r"""
    (?:similar|another|other|different|separate|unrelated|second|2nd|new|related|older|previous) <gap>(?:<bug>|one)
    unrelated|separately|last (?:time|year)|typo|warnings?|docs?|documentation|readme|flaky
    (?:build|ci|bot|buildbot|link|lint|test suite) (?:break\w*|failures?|errors?)
""")

#: What was tried made no difference.
NO_HELP = phrases(r"""
    (?:not|never) <gap>(?:help\w*|<fixes>|avoid|prevent|stop|cut it|do the trick|do it|do anything|matter|enough)
    not <gap>(?:change[sd]?|make|made|have|had|see) (?:a|any|anything|much|things|the (?:result|outcome|<bug>))
    no (?:\w+ )?(?:difference|effect|change|luck|dice|joy|help|improvement|avail|success)|without (?:success|luck)
    (?:change[sd]|does|did|fixe[sd]) nothing|nothing change[sd]|unchanged|ineffective|useless|in vain
    (?:neither|none|nothing) <words>(?:help\w*|work\w*|<fixes>|made|makes|change[sd])
    not (?:seem to )?work(?:ed|ing)?(?= for| here| either| on my|[,.!]|$)|not <gap><gone>
    still <gap>(?:crash\w*|seg ?fault\w*|abort\w*|hang\w*|fail\w*|die[sd]|dying|panic\w*|assert\w*|ices|broken)
    still <gap>(?:happen\w*|occur\w*|repro\w*|present|there|here|trigger\w*|fires?|deadlock\w*|freez\w+|dump\w*)
    still <gap>(?:see\w*|get\w*|got|hit\w*|have|having|has|affected|an? <bug>|blows? up|falls? over|spins?|stuck)
    (?:same|identical) (?:\w+ )?(?:<bug>|trace|backtrace|stack|result|thing|place|behaviou?r|outcome|story|way)
    (?:<bug>|trace|backtrace|it|this) (?:persist\w*|remain\w*|is (?:back|the same|identical)|came back|returned)
    (?:keeps?|kept|continues? to) (?:on )?(?:crash|fail|hang|abort|happen|seg ?fault)\w*
    (?:crash|fail|hang|abort|happen|seg ?fault|die)\w* <gap>(?:regardless|anyway|either way|all the same|just the same)
    (?:crash|fail|hang|abort|happen|seg ?fault|die)\w* <gap>(?:even (?:with|after)|with (?:or|and) without|as before)
    (?:just|only|merely) (?:moves|delays|postpones|hides|masks)|spoke too soon|(?:makes|made) (?:it|things) worse
""")

# These outrank the bug's own name: in "the crash goes away", the crash is not the news.
_CURES = phrases(r"""
    <fixes>(?= (?:it|this|that|things|the|my|our|for)\b)|fixed|resolved|solved|cured|<gone>|help(?:s|ed)
    avoid(?:s|ed)?|prevent(?:s|ed)?|sidestep(?:s|ped)?|dodge[sd]?|bypass(?:es|ed)?|suppress(?:es|ed)
    stop(?:s|ped)? (?:it|the <gap><bug>|crashing|hanging|failing)|<bug> (?:stops?|stopped)(?! \w+ing)
    (?:does|did) the (?:trick|job)|(?:gets?|got) (?:me|us|it|things) (?:going|running|past|through|unblocked)
    (?:gets?|got) (?:past|around|round)|unblock(?:s|ed)|unaffected|immune|back to normal
""")
_FAILS = phrases(r"""
    crash\w*|seg ?fault\w*|segmentation fault|sig(?:segv|abrt|bus|ill|fpe)|abort\w*|hang(?:s|ing)?|hung|fail\w*
    die[sd]?|dying|panic\w*|assert(?:s|ed|ion|ions)?|ice[sd]?|deadlock\w*|freez\w+|froze|miscompil\w+|bad|buggy
    broke|broken|breaks?|regress\w+|affect(?:s|ed|ing)?|repro(?:s|d)?|reproduc(?:e[sd]?|ible|ing|able)|faults?
    happen(?:s|ed|ing)?|occur(?:s|red|ring)?|trigger(?:s|ed)?|observe[sd]?|seen|present|shows? up|showed up
    (?:see|seeing|saw|get|getting|got|hit|hits|hitting|have|has|having|shows?) (?:it|this|that|the same|the <bug>)
    (?:blows?|blew) up|(?:falls?|fell) over|dump(?:s|ed)? core|core dump\w*|spins|stuck|throws?|locks? up
    (?:same|this|no|any|the|an?|without) (?:\w+ )?(?:issues?|problems?|errors?|bugs?|trouble)|same (?:here|thing|on|with|for|in)
    (?:go|goes|going|dates?) (?:all the way )?back (?:to|as far)|introduced|culprit|stopped working|me too
""")
_WORKS = phrases(r"""
    work(?:s|ed|ing)?(?! ?around| on (?:a|it|this|the))|fine|ok|okay|good|clean(?:ly)?|correctly|as expected
    succe(?:ed|eds|eded|ssful|ssfully)|pass(?:es|ed)(?= on| with| in|[,.!]|$)|normally|happily|stable(?= for| now|[,.!]|$)
    (?:compiles|builds|links|runs|handles|accepts|loads|opens|parses|reads|renders|survives) (?:it|this|them|the|that)
    (?:compiled|built|linked|handled|accepted) (?:it|this|the same)(?! with| using| on| against)|compiles|solid
    (?:can|could|able to) (?:not )?(?:\w+ )?(?:build|compile|link|run|handle)|finish(?:es|ed)?|completes?|terminates?
""")
_NEGATED = re.compile(
    r"\b(?:not(?! only)|never|no|neither|nor|none|without|unable to|fail(?:s|ed)? to|zero|free of)"
    r"(?: (?!and\b|but\b)[\w.'-]+){0,3} $"
)
_NEGATES_ITSELF = ("no ", "without ")
_ELLIPSIS = re.compile(
    r"\b(?:does|did|do|is|was|are|were|will) not(?:\W*$| (?:with|on|in) )|^\W*(?:but |and )?not (?:with|on|in|under|for|by|v?\d)"
)


def _is_negated(gist: str, cue: re.Match[str]) -> bool:
    if cue[0].startswith(_NEGATES_ITSELF) or " not " in cue[0]:
        return True
    found = _NEGATED.search(gist, max(0, cue.start() - 60), cue.start())
    # In "without -O2 it crashes", only the flag is denied.
    return bool(found) and not (found and found[0].startswith("without") and found[0].count(" ") > 1)


def outcome(gist: str) -> Outcome | None:
    """Whether the words say that the bug shows or that it does not."""
    if NO_HELP.search(gist):
        return "fails"
    if cure := _CURES.search(gist):
        return "fails" if _is_negated(gist, cure) else "works"
    if failures := [
        cue for cue in _FAILS.finditer(gist) if not re.match(r"fail\w* to repro", gist[cue.start() :])
    ]:
        if _is_negated(gist, failures[0]) or _is_negated(gist, failures[-1]):
            return "works"
        # "The crashing file compiles fine" ends well.
        success = _WORKS.search(gist, failures[-1].end())
        if not success or _is_negated(gist, success) or failures[-1][0].endswith("s"):
            return "fails"
        return "works" if re.search(r"fine|ok|work|correctly", gist[success.start() :]) else "fails"
    if success := _WORKS.search(gist):
        return "fails" if _is_negated(gist, success) else "works"
    return None


def tells_of_a_cure(gist: str) -> bool:
    return bool(_CURES.search(gist))


def denies_the_last(gist: str) -> bool:
    """As the second half of "1.3 crashes but 1.2 does not"."""
    return bool(_ELLIPSIS.search(gist))
