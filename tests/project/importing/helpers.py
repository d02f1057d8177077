from pathlib import Path

from nnsim.project.importing import Choices, Reading, read_source, source_of_text, understand


def read(source: str | Path, test: str | Path | None = None, **choices) -> Reading:
    def opened(given):
        return read_source(given) if isinstance(given, Path) else source_of_text(given)

    return understand(opened(source), Choices(**choices), test and opened(test))


def sure(source: str | Path, test: str | Path | None = None, **choices) -> Reading:
    reading = read(source, test, **choices)
    assert (reading.problem, reading.doubts) == ("", [])
    return reading


def doubted(reading: Reading) -> list[str]:
    return [doubt.choice for doubt in reading.doubts]


def saved(path: Path, content: bytes) -> Path:
    path.write_bytes(content)
    return path


def table(header: str, rows) -> str:
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])
