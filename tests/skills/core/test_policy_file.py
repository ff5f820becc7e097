"""Reading a policy file."""

from decimal import Decimal

import pytest

from skills.core.policy.reading import MAX_BYTES, BadPolicyFile, read_policy, read_policy_file
from tests.support.countries import POLICY


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("allowance = 25\nalowance = 3", "line 2, alowance: there is no such setting. Write allowance"),
        ('\n\nyear_starts = "1 April"', 'line 3, year_starts: write it as month-day, such as "04-01"'),
        ("year_starts = 04-01", "(at line 1, column 16). Put text and dates in straight quotes"),
        ('allowance = "25 days"', "line 1, allowance: write a number, with no unit"),
        ("allowance = 400", 'line 1, allowance: that is over 366 days. If it is hours, add unit = "hours"'),
        ("[types.annual]\nallowance = true\naccrual = 'monthly'", "line 3, types.annual.accrual: it does not belong"),
        ("# types\n[types.wfh]\nworking = true", "line 2, types: listing any type replaces the built-in ones"),
        ("[types.annual]\nallowance = 20", "line 1, types.annual: write only allowance = true here"),
        ("[policies.a]\nteams = ['A']\n[policies.b]\nregions = ['Narnia']", "line 4, policies.b.regions: write a reg"),
        ("[policies.a]\nregions = 'DE'", "line 2, policies.a.regions: write a list, in square brackets"),
        ("[policies.a]\naccrual = 'weekly'", "line 2, policies.a.accrual: it should be 'upfront', 'monthly'"),
        (
            "[policies.a]\ncarry_over = { cap = 'some' }",
            'line 2, policies.a.carry_over.cap: write a number from 0 up, or "all"',
        ),
        ("[policies.a]\ntypes.sick = { sickness = false }", "line 2, policies.a.types.sick: sickness and working"),
        ("[[rules]]\nmost_away = 1\n[[rules]]\nteams = ['A']", "line 3, rules: a rule needs notice_days"),
        ("[[rules]]\nblackout = [\n'2027-06-30',\n'2027-06-21']", "line 2, rules.blackout: it ends before it starts"),
        ("[[rules]]\napprovers = ['boss']", 'line 2, rules.approvers: write "manager"'),
        ("[[rules]]\nmost_away = 1\ntypes = ['toil']", "line 3, rules.types: choose among annual, sick, unpaid"),
        ("[[rules]]\nmost_away = 1\ntypes = ['sick']", "line 3, rules.types: no rule applies to sickness"),
        ("tenure = [{ years = 5 }]", "line 1, tenure.extra: it is required"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bad_file_names_the_line_and_the_remedy(text, said, newline):
    with pytest.raises(BadPolicyFile) as error:
        read_policy(text.replace("\n", newline), "policy.toml")
    assert said in str(error.value)


def test_inherited_amounts_are_converted_and_stated_ones_are_not():
    california = read_policy(POLICY, "policy.toml").policies["california"]
    assert (california.allowance, california.tenure[0].extra, california.types["sick"].allowance) == (120, 16, 80)
    assert california.types["annual"].spends_annual and california.types["toil"].own_allowance == 0
    assert read_policy("unit = 'hours'\nhours_per_day = 7.5", "policy.toml").default.allowance == Decimal("187.5")


def test_a_type_merges_key_by_key_and_carry_over_is_replaced_whole():
    text = "carry_over = { cap = 5, expires = '03-31' }\n[policies.a]\ncarry_over.cap = 'all'\ntypes.sick.allowance = 1"
    policy = read_policy(text, "policy.toml").policies["a"]
    assert (policy.carry_over.expires, policy.types["sick"].sickness) == (None, True)
    assert policy.types["sick"].own_allowance == 1 and not policy.types["sick"].spends_annual


def test_a_file_as_notepad_saves_it_and_one_over_the_limit(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_bytes(b"\xef\xbb\xbf" + POLICY.replace("\n", "\r\n").encode())
    assert read_policy_file(path) == read_policy(POLICY, "policy.toml")
    path.write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(BadPolicyFile, match="over the limit of 100 KB"):
        read_policy_file(path)
