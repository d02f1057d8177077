"""What a student attaches to a task: a picture, or an experiment's settings, table and plot."""

import msgspec

from nnsim.core.errors import refusal, require_range
from nnsim.language import tr
from nnsim.text.embedded.pictures import MOST_CHARACTERS, Picture, picture

MOST_ROWS, MOST_COLUMNS = 65, 16  # of the table, with its headings
MOST_SETTINGS = 16
LONGEST = 1000  # characters of the caption, a setting or a cell


class Evidence(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All of it is the student's, and its words are plain text."""

    picture: str  # a PNG or JPEG in base64; of an experiment, its plot
    caption: str = ""
    settings: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()  # the headings, and then a row for each setting

    def validate(self) -> None:
        """The picture is read only to be shown, so a damaged one costs no other task its marks."""
        length = len(self.picture)
        require_range(tr("A picture's length in characters"), length, 1, MOST_CHARACTERS)
        require_range(tr("The number of settings"), len(self.settings), 0, MOST_SETTINGS)
        require_range(tr("The number of rows"), len(self.table), 0, MOST_ROWS)
        for row in self.table:
            require_range(tr("The number of columns"), len(row), 1, MOST_COLUMNS)
            if len(row) != len(self.table[0]):
                raise refusal("The table's rows must all be as long as its headings.")
        for text in (self.caption, *self.settings, *(x for row in self.table for x in row)):
            require_range(tr("A text's length"), len(text), 0, LONGEST)

    def image(self) -> Picture:
        """Its content is a PNG or JPEG file. One that is damaged or too large is refused."""
        found = picture(self.picture)
        if not isinstance(found.content, bytes):
            raise refusal("The picture is no PNG or JPEG. Attach it again.")
        return found
