"""Find the date phrases in a whole message, by syntax alone."""

from skills.dates.grammar import grammar
from skills.dates.parser import Parser
from skills.dates.words import Token, tokenize

MAX_MESSAGE = 4000
_EDGE = Token("", 0, 0, {})
_DAY_NUMBERS = {"DIGITS", "NTH", "ORDINAL", "YYYY"}
_MONTH_OPENERS = {"MONTH", "SHIFT"}
_SURE_KINDS = {"MONTH", "WEEKDAY", "YMD", "NUMERIC", "UNIT", "HALVES", "WEEKDAYS"}
_SURE_WORDS = {
    *("today", "tomorrow", "yesterday", "weekend", "quarter", "q", "wc", "w/e", "this"),
    *("christmas", "easter", "nye", "halloween", "thanksgiving", "summer"),
}
_SUBJECTS = {"i", "we", "he", "she", "they", "you", "it", "who"}
_BEFORE_MONTH = {"in", "of", "for", "from", "to", "until", "during", "since", "between", "and", "-", "my", "all", "mid"}
_BEFORE_BALANCE = {"than", "least", "most", "got", "only", "over", "under"}
_AFTER_BALANCE = {"left", "remaining", "available", "spare", "notice", "allowance", "balance", "carried"}
_AFTER_RANK = {"one", "time", "request", "booking", "option", "floor", "half", "thing", "person", "line", "place"}
_AFTER_DAY = {"off", "please", "pls", "as", "too", "instead", "for", "and", "then", "i", "thanks"}


def find(text: str) -> list[tuple[int, int]]:
    """The character ranges of the longest date phrases. `read` takes one of them, or several joined by spaces."""
    if len(text) > MAX_MESSAGE:
        return [(0, len(text))]  # Not searched: `read` refuses it as too long.
    tokens = tokenize(text)
    padded = [_EDGE, *tokens, _EDGE, _EDGE, _EDGE]
    for index, token in enumerate(tokens):
        if token.kinds.keys() & {"MONTH", "WEEKDAY", "AMPM", "HALF", "DIGITS", "back"} and _other_sense(
            text, *padded[index : index + 4]
        ):
            token.kinds = {}
    parser = Parser(grammar(), tokens)
    found: list[tuple[int, int]] = []
    at, after_amount = 0, False
    while at < len(tokens):
        end = max(parser.match("PHRASE", at), default=at) if tokens[at].word not in (",", "-", "and") else at
        if end == at:
            at += 1
            continue
        amount = end in parser.match("AMOUNT", at + (tokens[at].word == "for"))
        if _is_date(tokens[at:end], padded[at], padded[end + 1 : end + 4], amount):
            # Joined up, "3 days" [unpaid leave] "from today" would turn from a duration into an offset.
            skip = after_amount and tokens[at].word == "from" and end in parser.match("POINT", at + 1)
            start, stop = tokens[at + skip].start, tokens[end - 1].end
            unclosed = text.count("(", start, stop) > text.count(")", start, stop)
            found.append((start, stop + (unclosed and text.startswith(")", stop))))
            after_amount = amount
        elif tokens[at].word == "to":  # The "to 5" of "to 5-8 April"
            end = at + 1
        at = end
    return found


def _other_sense(text: str, before: Token, token: Token, after: Token, then: Token) -> bool:
    """Whether a calendar word is a name, a verb, a count or a greeting here."""
    word = token.word
    if word == "back":
        return before.word in ("who's", "whos", "is", "day", "get", "it", "them")
    if "DIGITS" in token.kinds:  # "on 5 April, 2 of us" and "Friday and 3 colleagues"
        plural = len(after.word) > 3 and after.word.endswith("s") and len(after.kinds) == 1 and after.word != "thanks"
        return before.word in ("and", ",") and (
            plural or (after.word == "of" and not then.kinds.keys() & _MONTH_OPENERS)
        )
    if word == "am":
        return "i" in (before.word, after.word) or after.word.endswith("ing") or after.word in ("sick", "ill", "not")
    if "HALF" in token.kinds:
        return before.word == "good" or (before is _EDGE and after.word not in ("of", "off", "on", ""))
    if word in ("sat", "sun"):
        return before.word in _SUBJECTS or after.word in ("down", "with", "through") or before.word == "the"
    if "MONTH" not in token.kinds:
        return False
    if before.kinds.keys() & _DAY_NUMBERS:
        return word == "may" and after.word == "i" and then.word in ("take", "have", "book", "get", "please")
    if after.kinds.keys() & _DAY_NUMBERS or "CARDINAL" in after.kinds or "NTH" in then.kinds:
        return word == "may" and before.word in _SUBJECTS
    surname = text[after.start : after.end].istitle() and len(after.word) > 1 and len(after.kinds) == 1
    if (surname and after.start == token.end + 1) or before.word in ("is", "email", "tell", "ask", "@"):
        return True
    if word != "may" or (before is _EDGE and not after.word.isalpha()):
        return False
    placed = before.word in _BEFORE_MONTH or "SHIFT" in before.kinds or before.word.endswith("'s")
    return (
        not placed or after.word in ("be", "need", "have", "not", "take") or (before.word, after.word) == ("and", "i")
    )


def _is_date(phrase: list[Token], before: Token, following: list[Token], amount: bool) -> bool:
    """Whether words that the grammar accepts are likely to be about dates."""
    after = following[0].word
    words = {token.word for token in phrase}
    kinds = {kind for token in phrase for kind in token.kinds}
    if amount:
        return before.word not in _BEFORE_BALANCE and not any(token.word in _AFTER_BALANCE for token in following)
    if kinds & _SURE_KINDS or words & _SURE_WORDS:
        return True
    if "HALF" in kinds or "NTH" in kinds:
        return after not in _AFTER_RANK
    if "ORDINAL" in kinds:
        return "the" in words and (not after.isalpha() or after in _AFTER_DAY)
    if "DIGITS" in kinds and "the" in words:
        return not after.isalpha() or after in _AFTER_DAY
    return "YYYY" in kinds and len(phrase) > 1
