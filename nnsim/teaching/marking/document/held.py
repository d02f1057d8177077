"""A hand-in's bytes, kept in memory so that nothing that happens on a disk can take them away."""

import gzip
import hashlib
import io
import zlib
from dataclasses import dataclass, replace

from nnsim.core.errors import place, refusal
from nnsim.core.limits import MAX_SAVED_BYTES
from nnsim.language import tr
from nnsim.project.importing.unpacking import undamaged
from nnsim.teaching.marking.submissions import Submission

_LARGE = 2**18  # bytes
_GZIP = 16 + zlib.MAX_WBITS  # how zlib is asked for that format


@dataclass(frozen=True, repr=False)
class Held:
    """Serves as a hand-in's `read`. It is packed once, however often the marking is saved."""

    packed: bytes
    size: int
    digest: bytes

    def __call__(self) -> bytes:
        with undamaged(tr("The marking's copy")), gzip.open(io.BytesIO(self.packed)) as stream:
            content = stream.read(min(self.size, MAX_SAVED_BYTES))
        if hashlib.sha256(content).digest() != self.digest:
            raise refusal("The marking's copy is damaged. Add the handed-in files again.")
        return content


def holding(submission: Submission) -> Submission:
    """A file that could not be read, which may be anybody's video, is known only by its name."""
    file = submission.file
    if file is None or isinstance(file.read, Held) or "unreadable" in submission.flags:
        return submission
    with place(file.name):
        if hashlib.sha256(content := file.read()).digest() != submission.digest:
            raise refusal("It has changed since it was marked. Mark it again.")
    # A large file is mostly numbers, in which a search for repeats is slow and finds little.
    strategy = zlib.Z_HUFFMAN_ONLY if len(content) > _LARGE else zlib.Z_DEFAULT_STRATEGY
    packer = zlib.compressobj(1, wbits=_GZIP, strategy=strategy)
    held = Held(packer.compress(content) + packer.flush(), len(content), submission.digest)
    return replace(submission, file=file._replace(read=held))
