"""The menus that every kind of document has, with slots for each bench's own entries."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QMainWindow, QMenu

from nnsim.gui.base import motion
from nnsim.gui.layout.bench import Bench, BenchKind
from nnsim.gui.layout.menu_entries import Command, CommandGroup, Entry, MenuTable, Slot, Submenu
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.shell.course import Course
from nnsim.gui.shell.display import Display
from nnsim.gui.shell.files.commands import Files
from nnsim.gui.shell.help import commands as help_pages
from nnsim.gui.teaching import commands as lessons
from nnsim.gui.teaching.coach import Coach
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr

from .digits import DIGITS
from .exporting import Exporter

# The commands that leave the course page in front. Free play puts it away only once it may.
OVER_THE_COURSE_PAGE = (
    *("course_page", "continue_course", "free_play", "export_progress", "import_progress"),
    *("clear_progress", "manual", "shortcuts", "glossary", "about", "present", "open", "quit"),
    *("student_tour", "teacher_tour"),
)


def _page_turner(name: str, text: str, by: int, keys: str) -> Command[Bench]:
    return Command(
        name,
        text,
        lambda b: b.turn_page(by),
        keys,
        enabled=lambda b: len(b.book) > 1,
        when_grey=tr("Every card is in sight, so there is no other page."),
    )


GO_TO: list[Command[Bench]] = [
    Command("next_card", tr("The next &card"), lambda b: b.move_focus(1), "F12 Ctrl+Tab"),
    Command(
        "last_card", tr("The card &before"), lambda b: b.move_focus(-1), "Shift+F12 Ctrl+Shift+Tab"
    ),
    Command("next_tab", tr("The next &tab"), lambda b: b.turn_tab(1), "Ctrl+PgDown"),
    Command("last_tab", tr("The tab b&efore"), lambda b: b.turn_tab(-1), "Ctrl+PgUp"),
    _page_turner("next_spread", tr("The next &page"), 1, "Alt+PgDown"),
    _page_turner("last_spread", tr("The page be&fore"), -1, "Alt+PgUp"),
]
CARD: list[Command[Bench]] = [
    Command(
        "enlarge",
        tr("&Fill the window, or go back"),
        lambda b: b.toggle_enlarged(b.card_in_use),
        "Ctrl+Shift+F",
    ),
    Command("wider", tr("&Wider"), lambda b: b.stretch(1, 0), "Ctrl+Shift+W"),
    Command("narrower", tr("&Narrower"), lambda b: b.stretch(-1, 0), "Ctrl+Shift+N"),
    Command("taller", tr("&Taller"), lambda b: b.stretch(0, 1), "Ctrl+Shift+T"),
    Command("lower", tr("&Lower"), lambda b: b.stretch(0, -1), "Ctrl+Shift+L"),
]
STEP: Command[Bench] = Command(
    "step",
    tr("&Step"),
    lambda b: b.player.step(),
    "F8 Ctrl+Right",
    tr("Learn from the next sample"),
)
PLAY: list[Command[Bench]] = [
    Command(
        "back",
        tr("&Back"),
        lambda b: b.player.back(),
        "F7 Ctrl+Left",
        tr("Go back one step"),
        when_grey=tr("There is no earlier step to go back to."),
    ),
    Command(
        "epoch",
        tr("&Epoch"),
        lambda b: b.player.epoch(),
        "F9 Ctrl+E",
        tr("Finish this pass through all the samples"),
    ),
    Command(
        "run", tr("&Run"), lambda b: b.player.toggle(), "F5 Ctrl+R", tr("Keep stepping, or pause")
    ),
    Command(
        "reset",
        tr("Rese&t"),
        lambda b: b.player.reset(),
        "F6 Ctrl+Shift+R",
        tr("Return to step 0 and the starting weights"),
        when_grey=tr("This is step 0 already."),
    ),
]


def _animation_items(menu: QMenu) -> None:
    for text, on in ((tr("On"), True), (tr("Off"), False)):
        add_item(menu, text, partial(motion.switch, on), on == motion.is_on())


def _entries_in(slot: Slot, benches: Mapping[str, BenchKind]) -> Iterator[Entry[Bench]]:
    """Each is offered on its own bench. Those of one name become one, in the first's words."""
    listed = [(key, x) for key, kind in benches.items() for x in kind.menu_entries.get(slot, ())]
    acts: dict[str, dict[str, Callable[..., object]]] = {}  # by name, and then by kind
    for kind, entry in listed:
        if entry is None:
            yield None
            continue
        name, act = (
            (entry.name, entry.run) if isinstance(entry, Command) else (entry.text, entry.fill)
        )
        (by_kind := acts.setdefault(name, {}))[kind] = act
        if len(by_kind) == 1:
            own: dict[str, Any] = {
                "run" if isinstance(entry, Command) else "fill": partial(_act, by_kind)
            }
            yield replace(entry, offered=partial(_is_of, by_kind), **own)


def _act(by_kind: Mapping[str, Callable[..., object]], bench: Bench, *rest: object) -> None:
    by_kind[bench.opens.kind](bench, *rest)


def _is_of(kinds: Container[str], bench: Bench) -> bool:
    return bench.opens.kind in kinds


def menu_table(
    workspace: Workspace, files: Files, display: Display, coach: Coach, course: Course
) -> MenuTable[Bench]:
    window, exporter = workspace.window(), Exporter(workspace, display)

    def new(kind: BenchKind) -> Command[Bench]:
        name, text, make, keys = kind.starter
        return Command(name, text, lambda _: files.new(make), keys)

    def slot(name: Slot) -> Iterator[Entry[Bench]]:
        return _entries_in(name, workspace.benches)

    def paste(bench: Bench) -> None:
        if not bench.paste():
            files.imports.paste()

    def manual(name: str, text: str, keys: str = "") -> Command[Bench]:
        page = f"{name.replace('_', '-')}.md"
        return Command(name, text, lambda _: reader.show(page), keys)

    progress: list[Command[Bench]] = [
        Command("export_progress", tr("&Export…"), lambda _: course.progress.ask_export()),
        Command("import_progress", tr("&Import…"), lambda _: course.progress.ask_import()),
        Command("clear_progress", tr("&Clear…"), lambda _: course.progress.ask_clear()),
    ]
    table: MenuTable[Bench] = {
        tr("&File"): [
            *map(new, workspace.benches.values()),
            Command("open", tr("&Open…"), lambda _: files.ask_open(), "Ctrl+O"),
            Submenu(tr("Open &recent"), lambda _, menu: files.recent_items(menu)),
            Submenu(tr("&Examples"), lambda _, menu: files.example_items(menu)),
            None,
            Command("save", tr("&Save"), lambda _: files.save(), "Ctrl+S"),
            Command("save_as", tr("Save &as…"), lambda _: files.save_as(), "Ctrl+Shift+S"),
            None,
            Command(
                "import_table",
                tr("&Import a table…"),
                lambda _: files.imports.ask_table(),
                "Ctrl+I",
            ),
            Command(
                "import_folder",
                tr("Import a &folder of pictures…"),
                lambda _: files.imports.ask_folder(),
            ),
            Command(
                "import_weights",
                tr("Import &weights…"),
                lambda _: files.imports.ask_weights(),
                offered=lambda b: b.network_to_import_into is not None,
                lock="weights",
            ),
            Submenu(tr("E&xport"), exporter.format_items),
            Submenu(tr("Export a &picture of"), exporter.save_picture_items),
            Command(
                "export_animation",
                tr("Export an animated &GIF…"),
                lambda _: exporter.ask_animation(),
            ),
            Command(
                "worksheet", tr("Make a wor&ksheet…"), lambda _: lessons.ask_worksheet(workspace)
            ),
            None,
            Command("quit", tr("&Quit"), lambda _: window.close(), "Ctrl+Q"),
        ],
        tr("&Edit"): [
            Command(
                "undo", tr("&Undo"), Bench.undo, "Ctrl+Z", when_grey=tr("There is nothing to undo.")
            ),
            Command(
                "redo",
                tr("&Redo"),
                Bench.redo,
                "Ctrl+Shift+Z Ctrl+Y",
                when_grey=tr("There is nothing to redo."),
            ),
            None,
            Command("copy", tr("&Copy"), Bench.copy, "Ctrl+C"),
            Command("paste", tr("&Paste"), paste, "Ctrl+V"),
            Command(
                "paste_table",
                tr("Paste a &table…"),
                lambda _: files.imports.paste(),
                "Ctrl+Shift+V",
            ),
            Submenu(tr("Copy a p&icture of"), exporter.copy_picture_items),
            Command("fill", tr("&Fill selection…"), lambda b: b.table.ask_fill(), "Ctrl+D"),
            None,
            Command("edit_notes", tr("&Notes…"), Bench.edit_notes),
        ],
        tr("&Network"): [*slot("network")],
        tr("&Data"): [*slot("data")],
        tr("&Train"): [
            STEP,
            *slot("after_step"),
            *PLAY,
            None,
            *slot("train"),
            None,
            Command(
                "faster",
                tr("&Faster"),
                lambda b: b.player.change_speed(1),
                "Ctrl+.",
                lock="training",
            ),
            Command(
                "slower",
                tr("S&lower"),
                lambda b: b.player.change_speed(-1),
                "Ctrl+,",
                lock="training",
            ),
        ],
        tr("&View"): [
            *slot("zoom"),
            None,
            Bench.view_command("show_weights", tr("&Weights"), "weights", "Ctrl+1"),
            *slot("after_weights"),
            Bench.view_command("show_working", tr("Wor&king"), "working", "Ctrl+3"),
            *slot("after_working"),
            Submenu(tr("&All views"), Bench.view_items),
            CommandGroup(tr("&Go to"), GO_TO),
            CommandGroup(tr("&Card"), CARD),
            None,
            *DIGITS,
            None,
            Command("present", tr("&Presentation"), lambda _: display.toggle_presenting(), "F11"),
            Submenu(tr("T&heme"), lambda _, menu: display.theme_items(menu)),
            Submenu(tr("Si&ze"), lambda _, menu: display.size_items(menu)),
            Submenu(tr("Ani&mation"), lambda _, menu: _animation_items(menu)),
            Command("reset_layout", tr("&Reset the layout"), lambda _: display.reset_layout()),
        ],
        tr("&Lessons"): [
            Command("course_page", tr("&All lessons"), lambda _: course.show_page(), "Ctrl+J"),
            Command("continue_course", tr("Co&ntinue the course"), lambda _: course.go_on()),
            Submenu(tr("&Course"), lambda _, menu: course.items(menu)),
            CommandGroup(tr("My pro&gress"), progress),
            Command("give_id", tr("Student &id…"), lambda _: lessons.ask_student_id(workspace)),
            Command("free_play", tr("&Free play"), lambda _: course.free_play()),
            None,
            *slot("lessons"),
            Command(
                "to_lesson",
                tr("Move the &keyboard to or from the lesson"),
                lambda _: coach.swap_focus(),
                "F3",
            ),
            None,
            Command("make_lab", tr("Make or &edit a lab"), lambda _: lessons.edit_lab(workspace)),
            Command(
                "hand_out", tr("&Hand out this lab…"), lambda _: lessons.ask_hand_out(workspace)
            ),
            Command(
                "mark",
                tr("&Mark handed-in files…"),
                lambda _: lessons.ask_mark(workspace, files.confirm),
            ),
            Submenu(
                tr("Mark a &lesson of the course"),
                lambda _, menu: lessons.marking_items(workspace, files.confirm, menu),
            ),
            Command(
                "open_marking", tr("&Open saved marking…"), lambda _: files.markings.ask_open()
            ),
        ],
        tr("&Help"): [
            Command(
                "student_tour",
                tr("A tour for s&tudents"),
                lambda _: reader.show_tour("student-tour.md"),
            ),
            manual("teacher_tour", tr("A tour for t&eachers")),
            None,
            manual("manual", tr("&Manual"), "F1"),
            manual("shortcuts", tr("&Shortcuts")),
            manual("glossary", tr("&Glossary")),
            Command("describe", tr("&Describe this view"), help_pages.describe_view, "Shift+F1"),
            None,
            Command("about", tr("&About nnsim"), lambda _: help_pages.show_about(window)),
        ],
    }
    reader = help_pages.Help(cast(QMainWindow, window), table, course.hide_page)
    return table
