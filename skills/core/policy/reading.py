"""Reading a policy file, and saying on which line it is wrong."""

import difflib
import json
import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from skills.core.policy.checks import problems_in
from skills.core.policy.file import BadPolicy, CompanySettings, KeyPath, PolicyFile, Problem, Scope
from skills.core.policy.policy import CarryOver, LeaveType, Policy, TenureStep
from skills.core.policy.rule import Rule

MAX_BYTES = 100_000
_MOST_PROBLEMS = 10
_KEYS_OF_A_POLICY = [key for key in Policy.model_fields if key != "name"]


class BadPolicyFile(ValueError):
    """Each line of its text names a place in the file, and the remedy."""


def read_policy_file(path: Path) -> PolicyFile:
    """TOML, or JSON if its name ends in .json. Raises `BadPolicyFile`."""
    try:
        with path.open("rb") as file:
            return read_policy_bytes(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise BadPolicyFile(f"{path} cannot be read: {error.strerror}.") from None


def read_policy_bytes(content: bytes, name: str) -> PolicyFile:
    if len(content) > MAX_BYTES:
        raise BadPolicyFile(f"{name} is over the limit of {MAX_BYTES // 1000} KB for a policy file.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        raise BadPolicyFile(f"{name} cannot be read: it is not UTF-8 text. Save it as UTF-8.") from None
    return read_policy(text, name)


def read_policy(text: str, name: str) -> PolicyFile:
    """`name` is the file's."""
    is_json = name.endswith(".json")
    try:
        written = json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = 'Put text and dates in straight quotes, as in "04-01", and give each key once.'
        raise BadPolicyFile(f"{name} cannot be read: {error}. {advice}") from None
    if not isinstance(written, dict):
        raise BadPolicyFile(f"{name} cannot be read: it has to be one object, in curly brackets.")
    try:
        file = PolicyFile.of(to_jsonable_python(written))
        problems = list(problems_in(file))
    except BadPolicy as error:
        problems = list(error.problems)
    if not problems:
        return file
    lines = [] if is_json else [f"{line}\n" for line in text.split("\n")]
    raise BadPolicyFile("\n".join(_describe(name, lines, written, problem) for problem in problems[:_MOST_PROBLEMS]))


def _describe(name: str, lines: Sequence[str], written: Any, problem: Problem) -> str:
    stated = problem.path[: _depth_in(written, problem.path)]
    place = f"{name}, line {_line_of(lines, stated)}" if lines and stated else name
    key = ".".join(part for part in problem.path if isinstance(part, str))
    return f"{place}, {key}: {problem.remedy or _unknown_key(problem.path)}."


def _unknown_key(path: KeyPath) -> str:
    key = str(path[-1])
    known = _keys_beside(path)
    close = difflib.get_close_matches(key, known, n=1)
    if len(path) > 1 and key in (*_KEYS_OF_A_POLICY, *CompanySettings.model_fields):
        return "it does not belong in this table. Move it above the [heading] that it stands under"
    if close:
        return f"there is no such setting. Write {close[0]}, if that is what you mean"
    return f"there is no such setting. Here you can set {', '.join(known)}"


def _keys_beside(path: KeyPath) -> list[str]:
    match path[:-1]:
        case ():
            return [*_KEYS_OF_A_POLICY, *CompanySettings.model_fields]
        case ("policies", _):
            return [*_KEYS_OF_A_POLICY, *Scope.model_fields]
        case ("rules", _):
            return list(Rule.model_fields)
        case (*_, "types", _):
            return list(LeaveType.model_fields)
        case (*_, "tenure", _):
            return list(TenureStep.model_fields)
    return list(CarryOver.model_fields)


def _depth_in(written: Any, path: KeyPath) -> int:
    """How many parts of the path the file has."""
    for depth, part in enumerate(path):
        try:
            written = written[part]
        except (LookupError, TypeError):
            return depth
    return len(path)


def _line_of(lines: Sequence[str], path: KeyPath) -> int:
    """The TOML reader keeps no positions, so this finds the shortest start of the file that has the key."""

    def has_key(count: int) -> bool:
        for end in range(count, len(lines) + 1):  # A value can run on over several lines.
            with suppress(tomllib.TOMLDecodeError):
                return _depth_in(tomllib.loads("".join(lines[:end])), path) == len(path)
        return True

    return bisect_left(range(len(lines)), True, key=has_key)
