"""Policies from the text of a file."""

from datetime import date

from skills.core.policy.policies import Policies
from skills.core.policy.reading import read_policy

USUAL_TYPES = """
[types.annual]
allowance = true
[types.sick]
approval = false
sickness = true
[types.unpaid]
"""


def policies_of(text):
    return Policies().with_file(read_policy(text, "policy.toml"), date(2020, 1, 1))
