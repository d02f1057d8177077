"""Reading bytes that may unpack to far more than they are."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nnsim.core.errors import NnsimError, refusal
from nnsim.core.limits import MAX_FILE_BYTES, MAX_MEMBERS
from nnsim.language import tr

from .progress import Progress

CHUNK = 2**20
GZIP = b"\x1f\x8b"


@contextmanager
def undamaged(name: str) -> Iterator[None]:
    """Turns whatever a library raises on a damaged file into one message."""
    try:
        yield
    except (NnsimError, MemoryError):
        raise
    except BaseException as error:
        # A panic in the workbook library is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise refusal(
            "{name} is damaged, cut short or protected by a password. Save or download it again.",
            name=name,
        ) from error


def too_large(name: str) -> NnsimError:
    return refusal(
        "{name} holds more than {max_file_bytes} MB, which is the most that nnsim takes. Use "
        "fewer rows.",
        name=name,
        max_file_bytes=MAX_FILE_BYTES // 2**20,
    )


def read_bytes(path: Path, progress: Progress) -> bytes:
    """The file's content, unpacked if it is gzip."""
    try:
        if path.exists() and not path.is_file():
            raise refusal("{name} is not a file. Choose a table.", name=path.name or path)
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise too_large(path.name)
        with path.open("rb") as file, undamaged(path.name):
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == GZIP else file
            content = io.BytesIO()
            while chunk := stream.read(CHUNK):
                if content.tell() + len(chunk) > MAX_FILE_BYTES:
                    raise too_large(path.name)
                content.write(chunk)
                progress(file.tell() / max(size, 1))
            return content.getvalue()
    except OSError as error:
        raise refusal(
            "{path} cannot be read: {strerror}. Check the name and the folder.",
            path=path,
            strerror=error.strerror or error,
        ) from None


def open_archive(name: str, content: bytes, most: int, too_many: str) -> zipfile.ZipFile:
    """Refused with `too_many` if it has more than `most` members."""
    # Counted before the directory is read, which makes an object of each.
    if content.count(b"PK\x01\x02") > most:
        raise NnsimError(too_many)
    with undamaged(name):
        return zipfile.ZipFile(io.BytesIO(content))


def unpacks_gradually(member: zipfile.ZipInfo) -> bool:
    """Only with these methods does zipfile stop at the size that a member declares."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    """A workbook or an .npz."""
    too_many = tr(
        "{name} has over {most:,} parts. Save the table by itself.", name=name, most=MAX_MEMBERS
    )
    archive = open_archive(name, content, MAX_MEMBERS, too_many)
    if not all(map(unpacks_gradually, archive.infolist())):
        raise refusal("{name} is packed in an unusual way. Save it again, or as CSV.", name=name)
    return archive
