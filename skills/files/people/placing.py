"""Giving each row of a roster its holiday region and time zone."""

from collections.abc import Sequence
from dataclasses import dataclass

from planner.text import Text, listing, tr
from skills.core.people.regions.codes import canonical, lies_within
from skills.core.people.regions.days import is_vague
from skills.core.people.regions.gazetteer import PlaceMeaning, look_up
from skills.core.people.regions.reading import why_vague
from skills.core.people.regions.zones import zone_of
from skills.core.policy.file import PolicyFile
from skills.files.people import notes
from skills.files.people.notes import SharedNotes
from skills.files.people.records import PersonRecord, StatedPerson
from skills.files.problems import fix_in
from skills.files.tables.table import ImportTable, TableRow
from skills.roster import places

_PLACE_COLUMNS = ("location", "state", "country")
_QUOTED_PLACE = 100


@dataclass
class Placer:
    table: ImportTable
    policy: PolicyFile
    region: str | None
    """As --region gave it, for rows that give none. Likewise `timezone`."""
    timezone: str | None
    notes: SharedNotes

    def place(self, stated: StatedPerson, record: PersonRecord, before: PersonRecord) -> None:
        """Give the record its region and time zone."""
        town_zone = None
        if "region" not in stated.values and not stated.is_leaver:
            town_zone = self._find_region(stated.row, record)
        if before["region"] and canonical(before["region"]) == record["region"]:
            record["region"] = before["region"]  # HR's changes to its holidays are stored under this spelling.
        if "timezone" in stated.values:
            return
        if _needs_new_zone(record["region"], before):
            self._give_zone(record, town_zone or zone_of(record["region"]))
        else:
            self._give_zone(record, None)

    def _find_region(self, row: TableRow, record: PersonRecord) -> str | None:
        """Set the region of a row that names none, or ask for it. Give its town's time zone, if that is known."""
        default = self.region or ("" if record["id"] else self.policy.region)
        columns = [column for column in _PLACE_COLUMNS if row.text(column)]
        if not columns:
            self._use_default_region(row, record, default)
            return None
        meaning = look_up(*map(row.text, _PLACE_COLUMNS))
        written = ", ".join(map(row.text, columns))
        try:
            placement = places.settle_region(meaning, canonical(record["region"]) or "", default)
        except ValueError as error:
            fix = tr("{problem}. {advice}", problem=fix_in(error), advice=self._advice(meaning, columns))
            if len(columns) > 1:
                fix = tr('in "{place}", {fix}', place=written[:_QUOTED_PLACE], fix=fix)
            self.table.fail_cell(row, columns[0], fix)
            return None
        record["region"] = placement.region
        note = notes.certain_place if placement.by_place else notes.uncertain_place
        self.notes.add(record["name"], note, written, placement.region)
        return placement.timezone

    def _advice(self, meaning: PlaceMeaning, columns: Sequence[str]) -> Text:
        ignore = listing((f'--ignore "{self.table.headers[column]}"' for column in columns), "or")
        if meaning.conflicting:
            return tr("Mend it, write a code such as GB-ENG in a region column, or add {ignore}", ignore=ignore)
        if self.region:
            return tr(
                "--region {region} does not settle it. Write the code in a region column, "
                "give the town with its state and country, or add {ignore}",
                region=self.region,
                ignore=ignore,
            )
        if meaning.likely:
            return tr("Write the code in a region column, give the town with its state and country, or add --region")
        return tr(
            "Write a code such as GB-ENG in a region column, add --region for all such rows, or add {ignore}",
            ignore=ignore,
        )

    def _use_default_region(self, row: TableRow, record: PersonRecord, default: str) -> None:
        """It is for someone with no region, or with a vague one that it narrows."""
        stored = record["region"]
        if not default or (stored and not (is_vague(stored) and lies_within(default, stored))):
            return
        if is_vague(default):
            fix = tr(
                "the policy's region is too vague: {why}. Mend the policy, add --region, or add a region column",
                why=why_vague(default),
            )
            self.table.fail_row(row.number, fix)
            return
        record["region"] = default
        self.notes.add(record["name"], notes.default_region, default)

    def _give_zone(self, record: PersonRecord, new_places_zone: str | None) -> None:
        zone = new_places_zone
        if self.timezone and record["timezone"] in ("", "UTC") and (not zone or record["region"] == self.region):
            zone = self.timezone
        zone = zone or record["timezone"] or self.policy.timezone
        if zone != record["timezone"]:
            record["timezone"] = zone
            self.notes.add(record["name"], notes.default_timezone, zone)


def _needs_new_zone(region: str, before: PersonRecord) -> bool:
    """A region that only narrows the one before is no move, so it leaves a chosen time zone alone."""
    if region == before["region"]:
        return False
    return not lies_within(region, before["region"]) or before["timezone"] == "UTC"
