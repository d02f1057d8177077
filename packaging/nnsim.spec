"""PyInstaller's recipe for all three systems. bundle.py runs it."""

import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import bundle
import contents
import notices
from nnsim.resources import resource

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
work = Path(workpath)

found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    hiddenimports=[
        *collect_submodules("nnsim", lambda name: "__main__" not in name, "raise"),
        "ziamath.fonts",
    ],
    datas=[
        (str(resource("")), "nnsim/_resources"),
        *copy_metadata("nnsim"),
        # For formulas: a font, a table of symbols, and the version that latex2mathml reads.
        *collect_data_files("ziamath", includes=["fonts/*.ttf"]),
        *collect_data_files("latex2mathml", includes=["*.txt"]),
        *copy_metadata("latex2mathml"),
    ],
    excludes=contents.UNUSED_MODULES,
)
binaries, datas = contents.needed(found.binaries, found.datas)
# It says which folder the app was built in.
datas = [entry for entry in datas if not re.search(r"direct_url\.json|uv_\w+\.json", entry[0])]

sources = [source for _, source, _ in (*found.scripts, *found.pure, *binaries)]
(work / notices.NAME).write_text(notices.gather(sources), "utf-8")
datas.append((notices.NAME, str(work / notices.NAME), "DATA"))

icon = str(bundle.draw_icon(work / ("nnsim.icns" if MACOS else "nnsim.ico")))
archive = PYZ(found.pure)
# A Windows program either has a console or has none, so the commands get one of their own.
consoles = {"nnsim": False, "nnsim-cli": True} if WINDOWS else {"nnsim": not MACOS}
programs = [
    EXE(
        archive,
        found.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon if WINDOWS or MACOS else None,
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="nnsim", upx=False)

if MACOS:
    KIND = "org.nnsim.network"
    BUNDLE(
        folder,
        name="nnsim.app",
        icon=icon,
        version=version("nnsim"),
        bundle_identifier="org.nnsim.nnsim",
        info_plist={
            "LSApplicationCategoryType": "public.app-category.education",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "nnsim network",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [KIND],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": KIND,
                    "UTTypeDescription": "nnsim network",
                    "UTTypeIconFile": "nnsim.icns",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["nnsim"]},
                }
            ],
        },
    )
