"""What is known of one file while the register is made."""

from dataclasses import dataclass, field

from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import Student
from nnsim.teaching.marking.senders import Sender
from nnsim.teaching.marking.submissions import Submission


@dataclass
class Entry:
    submission: Submission
    flags: dict[str, str]
    sender: Sender | None = None
    senders: tuple[Student, ...] = ()  # those on the list who may have handed it in
    listed: Student | None = None  # the one of them who did
    owner: Student | None = None
    vouched: bool = False  # by its sender or a marker, and not by its id alone
    is_anothers: bool = False  # its id is not its sender's
    set_aside: bool = False
    is_earlier: bool = False  # than another of its owner's, whichever counts
    superseded: bool = False
    counts: bool = False
    attempts: tuple[str, ...] = ()
    alike: dict[str, None] = field(default_factory=dict)  # keys, in order

    @property
    def hand(self) -> object:
        """The same for files that are known to come from one person."""
        if self.owner and self.vouched:
            return plain_id(self.owner.id)
        if self.listed:
            return plain_id(self.listed.id)
        return self.sender.who if self.sender else (self.submission.name,)
