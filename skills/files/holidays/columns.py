"""The columns of a file of public holidays."""

from skills.files.tables.layout import ColumnLayout

HALF_DAY = r"half[ -]?day|halber tag|halbtags|½|1/2 day|\((?:am|pm|morning|afternoon)\)|(?:morning|afternoon) only"
OPTIONAL = r"optional|restricted|floating"
LAYOUT = ColumnLayout(
    {
        "region": "*, holiday region; location, office",
        "country": "*, land; country code",
        "state": "*, province, state/province, subdivision, bundesland, canton, kanton",
        "date": "*, holiday date, datum, start, start date, from, from date, first day, von, startdatum, beginn; day",
        "end": "*, end date, to, to date, until, last day, bis, enddatum, ende",
        "observed": "*, observed date, observed on, date observed, substitute day",
        "days": "*, duration, length, number of days, tage, dauer",
        "part": "*, day part, day type, full/half day",
        "half_day": "*, is half day, halber tag, halbtags",
        "all_day": "*, all day event, full day, ganztägig",
        "type": "*, holiday type, category, kind, art, typ",
        "optional": "*, is optional, restricted, floating",
        "name": "*, holiday name; holiday, public holiday, bank holiday, feiertag; title, subject, summary, event, "
        "occasion; description, bezeichnung; local name",
    },
    stand_ins={"region": ("country", "state")},
    harmless="weekday, day of week, day of the week, wochentag, tag, year, month, jahr, monat, week, bunting",
    telling_words=r"hours?|half|days|type|optional|status|applies|only|regions?|states?|counties|country|city|location"
    r"|office|site|team|department|group",
    telling_values=rf".*(?:{HALF_DAY}|{OPTIONAL}|\bonly\b|\bexcept\b|\bnur\b|cancell?ed|working day|not a ).*",
)
