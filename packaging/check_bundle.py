"""Check that the standalone app works, as a student in a lab room would use it."""

import argparse
import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from bootstrap import ROOT
from check_install import shipped
from lab_room import Room, expect

LARGEST_MB = 90
TABLE = "größe;maß;art\n" + "".join(f"{k},5;{k % 3};{'ab'[k > 5]}\n" for k in range(12))
SIGNS = {
    "onnx": b"nnsim",
    "py": b"def predict",
    "npz": b"PK\x03\x04",
    "tex": b"\\begin{document}",
    "png": b"\x89PNG",
    "svg": b"</svg>",
    "pdf": b"%%EOF",
}


def write_workbook(path: Path) -> None:
    cell = '<table:table-cell office:value-type="float" office:value="{}"></table:table-cell>'
    rows = ("".join(map(cell.format, (k + 0.5, k * k, k % 2))) for k in range(6))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="S">{body}</table:table>')


def check_contents(room: Room) -> None:
    resources = next(room.shared.rglob("_resources"))
    for name in shipped():
        expect((resources / name).is_file(), f"{name} is missing")
    for name in ("STIXTwoMath-Regular.ttf", "unimathsymbols.txt", "latex2mathml-*.dist-info"):
        expect(any(room.shared.rglob(name)), f"{name}, which formulas need, is missing")
    notices = next(room.shared.rglob("LICENCES.txt")).read_text("utf-8").lower()
    libraries = ("pyside6", "numpy", "onnx", "highspy", "calamine", "markdown-it-py", "pillow")
    others = ("python 3", "lesser general", "stix two math", "unimathsymbols")
    for name in (*libraries, "xlsxwriter", *others):
        expect(name in notices, f"there is no notice for {name}")


def check_commands(room: Room) -> None:
    def nnsim(*arguments: str) -> Any:
        return json.loads(room.run(room.program, *arguments, "--json"))

    expect(room.run(room.program, "--version").startswith("nnsim "), "--version")
    nnsim("new", "--layers", "2,1", "--data", "and", "-o", "et logique é.nnsim")
    trained = nnsim("train", "et logique é.nnsim", "-o", "and.nnsim")
    expect(trained["outcome"] == "converged", trained)
    expect(nnsim("predict", "and.nnsim", "--input=1,1")["output"] == [1], "1 AND 1")
    expect("Input" in room.run(room.program, "data", "maße 1.csv"), "a table, in words")
    expect(nnsim("data", "maße 1.csv")["means"] == [6, 1], "the means of the CSV file")
    write_workbook(room.work / "book.ods")
    expect(nnsim("data", "book.ods")["means"][0] == 3, "the mean of the workbook")
    nnsim("new", "--layers", "2,1", "--data", "xor", "-o", "xor.nnsim")
    findings = nnsim("diagnose", "xor.nnsim")["findings"]
    expect(findings[0]["kind"] == "not_separable", findings)
    nnsim("new", "--layers", "2,4,1", "--data", "moons", "-o", "moons.nnsim")
    nnsim("sweep", "moons.nnsim", "--seeds", "3", "--epochs", "2")
    for ending, sign in SIGNS.items():
        nnsim("export", "moons.nnsim", "-o", f"réseau 1.{ending}")
        expect(sign in (room.work / f"réseau 1.{ending}").read_bytes(), f"the .{ending} export")
    nnsim("screenshot", "and.nnsim", "-o", "window.png")
    expect(SIGNS["png"] in (room.work / "window.png").read_bytes(), "the screenshot")
    for name in ("été", "hiver"):
        (room.work / "photos" / name).mkdir(parents=True)
        shutil.copy(room.work / "window.png", room.work / "photos" / name)
    expect(nnsim("data", "photos")["classes"] == {"été": 1, "hiver": 1}, "a folder of pictures")
    refusal = room.start(room.program, "info", "maße 1.csv")
    errors = refusal.communicate()[1]
    expect(refusal.returncode == 2 and errors.startswith("nnsim: maße 1.csv"), errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, help="the newest in dist, if not given")
    parser.add_argument("--display", metavar=":N", help="for the X server that the check starts")
    options = parser.parse_args()
    built = sorted(ROOT.glob("dist/nnsim-*-*-*.[tz]*"), key=lambda path: path.stat().st_mtime)
    if not (options.archive or built):
        sys.exit("Build the app first: python packaging/bootstrap.py bundle")
    archive = options.archive or built[-1]
    size = archive.stat().st_size / 1e6
    expect(size < LARGEST_MB, f"it takes {size:.1f} MB")
    with tempfile.TemporaryDirectory() as scratch:
        room = Room(archive, Path(scratch))
        (room.work / "maße 1.csv").write_text(TABLE, "cp1252")
        check_contents(room)
        check_commands(room)
        print("The commands work.", flush=True)
        if sys.platform == "linux":
            from check_desktop import check_desktop

            check_desktop(room, options.display)
            lazy = ("onnx_cpp2py", "highspy", "calamine", "libQt6Svg", "libqxcb")
            room.check_libraries(*lazy)
    print(f"{archive.name} works, and takes {size:.1f} MB.")


if __name__ == "__main__":
    main()
