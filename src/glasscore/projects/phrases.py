"""The words in which projects and their tools say that something passed or failed."""

import re
from typing import Literal

_CHECK = r"\b(?:test\w*|case|check\w*|verif\w+|validat\w+|compar\w+|precision|accuracy|results?|golden|allclose)"
_A_FEW_WORDS = r"\W+(?:\w+\W+){0,2}?"
_CHINESE_CHECK = r"(?:验证|校验|测试|比对|对比|精度)\w{0,4}"

_FAILURES = [
    r"\[\s*(?i:error|fail(?:ed)?|fatal)\s*\]",
    r"^\W*(?i:error|fatal)\s*(?:!|:(?!\s*[-+.\d]+(?:e[-+]?\d+)?\W*$))",
    r"\bFAIL(?:ED)?\b",
    r"(?i:^\W*fail(?:ed|ure)?\W*$)",
    rf"(?i:{_CHECK}{_A_FEW_WORDS}(?:fail(?:ed|s|ure)?|wrong|incorrect|mismatch(?:ed)?|false)\b)",
    rf"(?i:{_CHECK}{_A_FEW_WORDS}(?:not|\w+n't) +(?:pass|match|equal|correct|ok))",
    rf"(?i:(?:\bnot|n't|\bnot all {_CHECK}s?|\bno {_CHECK}s?)[ _]+pass(?:ed)?(?:\W*$|{_A_FEW_WORDS}{_CHECK}))",
    r"(?i:\bpass(?:ed)?\W+(?:false|no)\W*$)",
    rf"(?i:{_CHECK} error\W*$)",
    r"(?i:^\W*mismatch|\b[1-9]\d* +(?:\w+ +)?(?:failed|failures?|mismatch(?:es)?)\b)",
    rf"{_CHINESE_CHECK}(?:失败|[不未没]\w?(?:通过|成功|达标))|结果\w{{0,2}}(?:错误|不一致|不正确)",
    # Python, the shell, and the build
    r"^Traceback \(most|^\w*(?:Error|Exception): (?![-+.\d])|can't open file",
    r"Segmentation fault|\bAborted\b|core dumped|command not found",
    r"^CMake Error|^g?make(?:\[\d+\])?: \*\*\*|^ninja: build stopped|: (?:fatal )?error: |undefined reference to",
]
_SUCCESSES = [
    r"\[\s*(?:Success|PASS(?:ED)?|Pass(?:ed)?)\s*\]",
    r"\bPASS(?:ED)?\b",
    r"(?i:^\W*pass(?:ed)?\W*$|\btests? pass)",
    rf"(?i:\bpassed{_A_FEW_WORDS}{_CHECK})",
    rf"(?i:{_CHECK}{_A_FEW_WORDS}(?:pass(?:ed)?|success(?:ful(?:ly)?)?|succeed(?:ed)?|correct|match(?:ed|es)?|ok)\W*$)",
    rf"{_CHINESE_CHECK}(?:通过|成功)|结果\w{{0,2}}(?:正确|一致)",
]
_FAILURE, _SUCCESS = re.compile("|".join(_FAILURES)), re.compile("|".join(_SUCCESSES))

# A build's progress, and the logs of TensorFlow.
_NOISE = re.compile(r"-- [A-Z]|\[[ \d%/]+\] (?:Buil|Link|Gener)|glasscore: |\S+ \S+: [WIE] ")
_NONE_FAILED = re.compile(
    r"(?i)\b(?:0|no) +(?:\w+ +)?(?:fail|mismatch)\w*|(?:fail|mismatch)\w*(?: \w+)?\W+0(?![.\d]*[1-9])"
)
_OTHER_STEP = re.compile(r"(?i)\b(?:write|writing|read|copy|save|get|generate|load|make|create|compile|execute|run)\b")
_EXPLICIT_PASS = re.compile(r"(?i)\bpass(?:ed)?\b")
# As in "3/5 tests passed" and "Passed: 3 of 5". In "test 3/5 passed" the numbers only name the test.
_SHARE = r"(\d{1,15}) *(?:/|of|out of) *(\d{1,15})"
_SCORE = re.compile(
    rf"(?i){_SHARE} +(?:test ?)?(?:test|case|check)s +passed|(?:^|: *){_SHARE} +passed|\bpass(?:ed|:)[:= ]*{_SHARE}"
)
_NONE_PASSED = re.compile(r"(?i)(?:^|[:,] *)0 +(?:\w+ +)?passed|\bpassed *[:=] *0\b(?!\.)")


def meaning_of(line: str) -> Literal["failure", "success", ""]:
    if _NOISE.match(line):
        return ""
    if _FAILURE.search(_NONE_FAILED.sub("", line)) or _is_short_of_full_marks(line):
        return "failure"
    # "Write result success" is no verdict.
    is_verdict = _EXPLICIT_PASS.search(line) or not _OTHER_STEP.search(line)
    return "success" if is_verdict and _SUCCESS.search(line) else ""


def _is_short_of_full_marks(line: str) -> bool:
    scores = ([*map(int, filter(None, numbers))] for numbers in _SCORE.findall(line))
    return any(passed < total for passed, total in scores) or _NONE_PASSED.search(line) is not None
