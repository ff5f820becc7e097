"""A text as the blocks of a reply: paragraphs, tables, calendars and spreadsheets."""

from bot.runs.replies import AnyBlock, Button, Buttons, Grid, Paragraph, Reply, Rows, Spreadsheet
from planner.text import Table, Text, around_tables, lines, tr, tr_plural

MAX_REPLY = 100_000
"""Characters in a paragraph."""
MOST_ROWS_IN_CHAT = 200
_ROWS_AT_FIRST = 15
_WORTH_CUTTING = 25


def whole(text: str) -> list[AnyBlock]:
    """With every row of its tables, as a card has to show them."""
    return [_block(piece) for piece in around_tables(text)]


def short(text: str, message: str, with_files: bool = False) -> list[AnyBlock]:
    """With the start of each long table, and buttons for the rest. Those carry the outbox id of the `message`."""
    blocks: list[AnyBlock] = []
    on_screen = []
    for piece in around_tables(text):
        if not isinstance(piece, Table) or piece.style == "grid":
            blocks.append(_block(piece))
        elif piece.style == "file" and with_files:
            blocks.append(Spreadsheet(text=piece))
        else:
            on_screen.append(len(piece.rows))
            blocks.append(Rows(text=piece, most=_ROWS_AT_FIRST if len(piece.rows) > _WORTH_CUTTING else None))
    if not on_screen or not message:
        return blocks
    buttons = [Button(label=tr("Get as a spreadsheet"), action="spreadsheet", value=message)]
    if _WORTH_CUTTING < max(on_screen) <= MOST_ROWS_IN_CHAT:
        buttons.insert(0, Button(label=tr("Show all"), action="all_rows", value=message))
    return [*blocks, Buttons(buttons=buttons)]


def all_rows(reply: Reply) -> Reply:
    cut = [block for block in reply.blocks if isinstance(block, Rows) and block.most]
    return Reply(blocks=[Rows(text=block.text, most=MOST_ROWS_IN_CHAT) for block in cut])


def as_spreadsheet(reply: Reply) -> Reply:
    """Its file is named after the message's first line."""
    name = next((block.text for block in reply.blocks[:1] if isinstance(block, Paragraph)), "")
    tables = [block.table for block in reply.blocks if isinstance(block, Rows)]
    return Reply(blocks=[Spreadsheet(text=Table(table.columns, table.rows, "file", name)) for table in tables])


def files_in(reply: Reply) -> list[Table]:
    return [block.table for block in reply.blocks if isinstance(block, Spreadsheet)]


def size_of_file(block: Spreadsheet) -> str:
    return tr_plural("A spreadsheet of {n} row:", "A spreadsheet of {n} rows:", len(block.table.rows))


def rows_shown(block: Rows) -> str:
    """Nothing, if they all are."""
    total = len(block.table.rows)
    return tr("The first {shown} of {n} rows.", shown=block.most, n=total) if (block.most or total) < total else ""


def without_files(reply: Reply, why: str) -> Reply:
    """For a chat that cannot be sent files: their rows, as far as it is sensible to show them."""
    blocks: list[AnyBlock] = []
    for block in reply.blocks:
        if isinstance(block, Spreadsheet):
            blocks += [Paragraph(text=why), Rows(text=block.text, most=MOST_ROWS_IN_CHAT)]
        else:
            blocks.append(block)
    return reply.model_copy(update={"blocks": blocks})


def _block(piece: Text) -> AnyBlock:
    if isinstance(piece, Table):
        return Grid(text=piece) if piece.style == "grid" else Rows(text=piece)
    if len(piece) <= MAX_REPLY:
        return Paragraph(text=piece)
    # Text beyond all reason is cut as it reads now, so that it is not stored whole.
    return Paragraph(text=lines([piece[:MAX_REPLY], tr("(The rest is too long to show.)")]))
