"""How people ask to book leave and to record sickness."""

from planner import Idiom
from planner.functions.arguments import Find
from planner.phrasebook.decoration import ILL
from skills.core.arguments import finding_dates as dates
from skills.core.arguments import finding_people as names
from skills.leave.phrasings import reasons
from skills.phrasings import LEAVE, Phrased, phrases, phrasings

_SICK = {"type": "sick"}
_FEELINGS = phrases(
    "not feeling well; not feeling good; not feeling great; not well; under the weather; feeling rubbish"
)
_ABSENCES = phrases(
    """staying home; staying in bed; can't come in; won't be in; not coming in; can't make it in; can't work;
    won't be able to work; won't be able to come in; won't be working; won't make it in; ugh;
    not going to make it in; can't come to office; unable to come to office; unable to work"""
)
_SYMPTOMS = [
    ILL,
    *(f"{lead} {feeling}" for lead in ("", "i am") for feeling in _FEELINGS),
    *(f"{lead} {absence}" for lead in ("", "i", "i am", "and") for absence in _ABSENCES),
]
_PLANNED: dict[str, Find] = {
    "people": names.find_group,
    "when": names.without_names(dates.find_leave),
    "type": reasons.find_type,
    "reason": reasons.find_occasion,
}
_ILL = {"_": reasons.find_symptom}
_PAST = _ILL | {"when": dates.sickness_finder("past")}
_PRESENT = _ILL | {"when": dates.sickness_finder("nearest")}
_FUTURE = _ILL | {"when": dates.sickness_finder("future")}

REQUEST = Phrased(
    examples=[
        *phrasings(
            """… {when} off; … {when} off?; … leave {when}; … {type} {when}; … I am {type} {when};
            … I will be {type} {when}; book me as {type} {when}; … time off;
            … I need leave; … need leave;
            … need time off; … need {when} off; … need a day off; … a day off; … days off; … some days off;
            reserve {when}; book {when} off; book time off; book days off; take a day off; book some leave;
            take some days off; book a time-off request; book leave; put me down for annual leave;
            book annual leave; reserve holidays {when}; I am having {when} off; set up leave; apply leave;
            applying for leave; book paid leave {when} {reason}; book {type} leave; take {when} off; take leave;
            take some time off work; taking {when} off; I am taking leave {when}; I am taking {when} off;
            put me down for leave {when}; put in a leave request for {when}; apply for leave; I am requesting leave;
            requesting {when} off; requesting leave; taking leave {when}; I am requesting {when} off;
            I am applying for leave; … I am off {when}; … I am on leave {when}; … I am out {when};
            … I will be off {when}; … I will be on leave {when}; … I will be out of office {when};
            I will take {when} off; I will be taking {when} off; I will take leave {when};
            I will be taking leave {when}; give me {when} off; get {when} off; block out {when} as leave;
            use a leave day {when}; … going on leave {when}; … I am going on leave {when}; … out of office {when};
            book me as out {when}; … want {when} off; book {when} as a day off; make a leave request;
            book a leave day {when}; … I would like time off; … a personal day {when}; … give me leave {when};
            put me down as off {when}; put me down as out {when}; put down {when} as leave; book me on leave;
            book me in for leave {when}; book a day of leave; take a day of leave; take a leave day {when};
            taking a leave day {when}; taking a day off {when}; take {when} off work; … I am off work {when};
            … a day of leave {when}; … leave day {when}; … annual leave {when}; … I am out of the office {when};
            take annual leave; taking annual leave {when}; taking time off {when}; taking some time off;
            put in for leave; put in for {when} off; put in for time off; put in a request for {when} off;
            book a request for {when} off; book a request for time off; book a request for leave; block {when} off;
            use leave {when}; using leave {when}; … I will be out {when}; … be off {when}; … be out {when};
            … be on leave {when}; go on leave {when}; … I am taking a day off {when}; book a personal day {when};
            … need some leave; take some annual leave; … time off request {when}; … leave request {when};
            take a personal day {when}; taking a personal day {when}; put me down for {when}; put through leave;
            take {type} {when}; taking {type} {when}; take a {type} day; taking a {type} day; … a {type} day;
            block off {when} as leave; … leave required {when}; … leave needed {when}; … I am taking off {when};
            take off {when}; I will be taking a day off {when}; … on leave {when};
            … I will be on annual leave {when}; give leave {when}; … out {when} on leave; … I am off on leave {when}""",
            finders=_PLANNED,
        ),
        *phrasings(
            "… {when}; … need {when}; book {when}; take {when}; taking {when}; I am taking {when} {reason}",
            finders=_PLANNED | {"when": dates.find_halves},
        ),
        *phrasings(
            "… need {when}; take {when}; taking {when}; I am taking {when} {reason}",
            finders=_PLANNED | {"when": dates.find_lengths},
        ),
        *phrasings(
            """… afternoon off; … need the afternoon off; take the afternoon off; reserve the afternoon off;
            taking the afternoon off; I am taking the afternoon off; … afternoon off {reason}""",
            {"when": "this afternoon"},
            _PLANNED,
        ),
        *phrasings(
            """book {people} off {when}; book {people} off; put {people} on leave; book leave requests for {people};
            book {people} for leave {when}; book {people} on annual leave; give {people} {when} off;
            give {people} time off; give {people} leave; put {people} down for paid leave {when} {reason};
            book {people} in for {type} leave; book leave for {people}; book a day off for {people};
            put in a leave request for {people}; apply for leave for {people}; book {when} off for {people};
            give leave to {people}; give {people} a day off; book {people} a day off;
            book a day off for {people} {when}; book a leave day for {people}; put in a day off for {people};
            put in time off for {people}; get {people} booked off {when}; arrange for {people} to have {when} off;
            arrange for {people} to take {when} off; … {people} is off {when}, book it;
            … {people} is on leave {when}, book it; make a leave request for {people}; put {people} down for leave;
            put {people} down as off {when}; put {people} down as out {when}; giving {people} {when} off;
            I am giving {people} {when} off; book {people} off work {when}; put in for leave for {people};
            book a day of leave for {people}; book annual leave for {people}; book {when} as a day off for {people};
            give {people} a leave day {when}; put {people} down for annual leave; … {people} is out {when}, book it;
            book time off for {people}; book a time-off request for {people}; give {when} off to {people};
            book {people} as out {when}; set up leave for {people}; book leave on behalf of {people};
            book a {people} leave request; let {people} take {when} off; let {people} have {when} off;
            get {people} {when} off; … {people} off {when}; … {people} gets {when} off;
            … {people} is taking {when} off; … {people} will be off {when}; … {people} needs {when} off;
            … {when} off for {people}; … leave for {people} {when}; for {people} book leave;
            … {people} to have {when} off; … {people} should have {when} off; … {people} to take {when} off;
            … {people} day off {when}; … {people} is going on leave {when}; … {people} will be on leave {when};
            set up a day off for {people}; set up time off for {people}; set up a leave request for {people};
            book off {people} {when}; make {when} a day off for {people}; book a {people} day off {when};
            … day off for {people} {when}; … time off for {people} {when}; … leave request for {people} {when};
            … {people} is taking leave {when}; send {people} on leave {when}; put through leave for {people}""",
            finders=_PLANNED,
        ),
        *phrasings(
            """… sick {when}; … off sick {when}; … out sick {when}; … I am sick {when}; … I am feeling sick {when};
            … I am still sick {when}; take a sick day {when}; taking a sick day {when}; taking sick leave {when};
            I am taking a sick day {when}; book sick leave; put me down as sick {when}; … need a sick day {when};
            calling in sick {when}; I am calling in sick {when}; … not feeling well {when};
            … I am not feeling well {when}; apply for sick leave; … not well {when}; … I am not well {when};
            … I have got a bad fever {when}; … woke up with a fever {when}; … home sick {when};
            calling out sick {when}; I am calling out sick {when}; take {when} off sick; take {when} as sick;
            take sick leave; book {when} as sick; … sick leave {when}; … I am on sick leave {when};
            … off work sick {when}; … I am at home sick {when}; reporting sick {when};
            … I have got a cold, off {when}; … I have got a cold {when}; … I have a fever, taking {when} off;
            … I am not well, off {when}; … I am not feeling well, taking {when} off; … I have a stomach bug {when};
            … I am sick, taking {when} off; … fever, off {when}; … got the fever, out {when};
            … off sick again {when}; … I am sick again {when}; … I have a fever {when};
            … not well, taking {when} off; … sick, taking {when} off; … down with the fever {when};
            … I am down with a fever {when}; … not feeling great, taking {when} off sick;
            … came down with a fever {when}; I am taking {when} off sick; I will be taking sick leave {when};
            I am taking sick leave {when}; I will take sick leave {when}; … need sick leave {when};
            … I am not feeling well, taking leave {when}; … fever, taking leave {when};
            … I have a fever, need leave {when}; … not well, need leave {when}; … I am having a fever {when};
            … feeling rough {when}; … I am feeling rough {when}; … under the weather {when};
            … sick, will not be in {when}; … I am sick, I will not be in {when}; … sick, can not come in {when};
            … I am sick, not coming in {when}; … I am sick, staying home {when};
            … I am sick, can not make it in {when}; … I am not feeling well, will not be in {when};
            … I am not feeling well, staying home {when}; … I have a fever, will not be in {when};
            … I am sick, need {when} off; … not feeling well, need {when} off""",
            _SICK,
            _PRESENT,
            _SYMPTOMS,
        ),
        *phrasings(
            """… I was off sick {when}; … I was sick {when}; … I was out sick {when}; … I have been sick {when};
            … I have been off sick {when}; book sick leave {when} as I was sick; took a sick day {when}""",
            _SICK,
            _PAST,
            _SYMPTOMS,
        ),
        *phrasings(
            "… I will be off sick {when}; … I will be out sick {when}; … I will be on sick leave {when}",
            _SICK,
            _FUTURE,
            _SYMPTOMS,
        ),
        *phrasings(
            """… I am sick; … I am off sick; … sick day; taking a sick day; I am taking a sick day;
            … I am feeling sick; calling in sick; I am calling in sick; calling out sick; taking the day off sick;
            … off sick; … out sick; … I have got the fever; … I have a fever; … going home sick;
            … I am going home sick; … woke up with a fever; … down with a fever; … not feeling well""",
            _SICK | {"when": "today"},
            _ILL,
            _SYMPTOMS,
        ),
        *phrasings(
            """… {people} is sick {when}; … {people} is off sick {when}; … {people} is out sick {when};
            … {people} off sick {when}; … {people} sick {when}; … {people} called in sick {when};
            book {people} as sick {when}; put {people} down as off sick {when}; put {people} down as sick {when};
            … {people} is on sick leave {when}; … {people} called out sick {when}; book sick leave for {people};
            book a sick day for {people}; book sickness for {people}; book {people} sick {when}""",
            _SICK,
            _PRESENT,
            _SYMPTOMS,
        ),
        *phrasings("… {people} was sick {when}; … {people} was off sick {when}", _SICK, _PAST, [ILL]),
    ],
    idiom=Idiom(
        synonyms={
            "leave": LEAVE,
            "book": """request create submit file log record mark put schedule add enter register raise apply arrange
            generate organise organize""",
            "reserve": "book",
            "it": "that this",
            "is": "are",
            "give": "grant",
            "take": "grab avail",
            "rough": "awful terrible rubbish",
            "well": "good great",
            "annual": "paid earned",
            "put": "book place mark pop stick",
            "gets": "get",
            "out": "away",
            "sick": "ill unwell poorly sickness",
            "fever": "flu migraine headache covid cold",
            "request": "application",
        },
        asides=phrases(
            """book it; book that; book this; log it; forgot to log it; forgot to tell you; unfortunately; first"""
        ),
        never=phrases(
            """to leave; i leave; an out of; an ooo; my out; my ooo; i please leave; take me off; take off my;
            off leave; off holiday; off vacation; off pto; off my; put off; set off; sick of; leave me; leave off;
            log off; leave work; leave out; log out; log me off; log me out; make up; get off; add holiday;
            bank holiday; as a holiday; a holiday on; get my; leave the office; out the office"""
        ),
        defaults={"people": "me"},
        result="booked",
        amend=("leave.move", {"when": "old.when", "to": "new.when", "person": "old.people"}),
    ),
)
