"""The menus, as one table."""

from functools import partial

from nnsim.gui.hopfield import commands as hopfield
from nnsim.gui.hopfield.bench import HopfieldBench
from nnsim.gui.layered import data_menus, network_menus
from nnsim.gui.layered.bench import LayeredBench
from nnsim.gui.layout.bench import Bench
from nnsim.gui.shell.help import commands as help_pages
from nnsim.gui.teaching import commands as lessons
from nnsim.gui.teaching.worksheets import ask_worksheet
from nnsim.language import tr
from nnsim.project.edits import hopfield_edits as hopfield_edits

from . import clipboard, exporting
from .entries import Command, Group, Submenu, on, under

# These start from where the keyboard is, or act on no number.
LEAVE_TYPING = ("next_card", "last_card", "next_tab", "last_tab", "enlarge", "present", "describe")


def _stretch(name: str, text: str, across: int, down: int) -> Command:
    return on(Bench, name, text, lambda b: b.stretch(across, down), "Ctrl+Shift+" + name[0].upper())


MENUS: dict[str, list[Command | Submenu | Group | None]] = {
    tr("&File"): [
        Command("new", tr("&New"), lambda w: w.files.new(), ("Ctrl+N",)),
        Command(
            "new_hopfield",
            tr("New &Hopfield network"),
            lambda w: w.files.new(hopfield_edits.first_document),
        ),
        Command("open", tr("&Open…"), lambda w: w.files.ask_open(), ("Ctrl+O",)),
        Submenu(tr("Open &recent"), lambda w, menu: w.files.recent_items(menu)),
        Submenu(tr("&Examples"), lambda w, menu: w.files.example_items(menu)),
        None,
        Command("save", tr("&Save"), lambda w: w.files.save(), ("Ctrl+S",)),
        Command("save_as", tr("Save &as…"), lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
        None,
        Command(
            "import_table", tr("&Import a table…"), lambda w: w.imports.ask_table(), ("Ctrl+I",)
        ),
        Command(
            "import_weights",
            tr("Import &weights…"),
            lambda w: w.imports.ask_weights(),
            bench=LayeredBench,
        ),
        Submenu(tr("E&xport"), exporting.format_items),
        Submenu(tr("Export a &picture of"), partial(exporting.picture_items, copy=False)),
        Command("worksheet", tr("Make a wor&ksheet…"), ask_worksheet),
        None,
        Command("quit", tr("&Quit"), lambda w: w.close(), ("Ctrl+Q",)),
    ],
    tr("&Edit"): [
        Command("undo", tr("&Undo"), lambda w: w.travel(w.session.undo), ("Ctrl+Z",)),
        Command(
            "redo", tr("&Redo"), lambda w: w.travel(w.session.redo), ("Ctrl+Shift+Z", "Ctrl+Y")
        ),
        None,
        Command("copy", tr("&Copy"), clipboard.copy, ("Ctrl+C",)),
        Command("paste", tr("&Paste"), clipboard.paste, ("Ctrl+V",)),
        Command(
            "paste_table", tr("Paste a &table…"), lambda w: w.imports.paste(), ("Ctrl+Shift+V",)
        ),
        Submenu(tr("Copy a p&icture of"), partial(exporting.picture_items, copy=True)),
        Command("fill", tr("&Fill selection…"), lambda w: w.bench.table.ask_fill(), ("Ctrl+D",)),
        None,
        Command("edit_notes", tr("&Notes…"), lambda w: w.edit_notes()),
    ],
    tr("&Network"): [
        under(
            LayeredBench,
            tr("&Layers"),
            lambda b, menu: network_menus.all_layer_items(b.hub, b, menu),
        ),
        on(
            LayeredBench,
            "add_layer",
            tr("Add a &hidden layer"),
            lambda b: network_menus.insert_layer(b.hub, b.hub.document.network.depth),
            "Ctrl+L",
        ),
        under(
            LayeredBench,
            tr("Input &features"),
            lambda b, menu: network_menus.feature_items(b.hub, menu),
        ),
        on(
            LayeredBench,
            "toggle_link",
            tr("&Cut or restore the selected link"),
            lambda b: network_menus.toggle_selected_link(b.hub),
            "Ctrl+K",
        ),
        None,
        under(
            LayeredBench,
            tr("&Initialise with"),
            lambda b, menu: network_menus.initialise_items(b.hub, menu),
        ),
        under(
            LayeredBench,
            tr("&Bias notation"),
            lambda b, menu: network_menus.bias_form_items(b.hub, menu),
        ),
        on(
            LayeredBench,
            "mcculloch_pitts",
            tr("Use &McCulloch–Pitts units"),
            lambda b: network_menus.use_mcculloch_pitts(b.hub),
        ),
        on(
            HopfieldBench,
            "store_again",
            tr("&Store the memories again"),
            lambda b: hopfield.store_again(b.hub),
        ),
    ],
    tr("&Data"): [
        under(
            LayeredBench,
            tr("&Built-in data"),
            lambda b, menu: data_menus.dataset_items(b.hub, menu),
        ),
        under(
            LayeredBench, tr("&Inputs are"), lambda b, menu: data_menus.scaling_items(b.hub, menu)
        ),
        under(
            LayeredBench,
            tr("&Targets are"),
            lambda b, menu: data_menus.output_scaling_items(b.hub, menu),
        ),
        under(LayeredBench, tr("&Rewrite"), lambda b, menu: data_menus.recode_items(b.hub, menu)),
        on(
            HopfieldBench,
            "add_blank",
            tr("Add a &blank memory"),
            lambda b: hopfield.add_blank(b.hub),
        ),
        on(
            HopfieldBench,
            "add_letters",
            tr("Add &letters…"),
            lambda b: hopfield.ask_letters(b.hub, b),
        ),
        on(
            HopfieldBench,
            "add_random",
            tr("Add a &random memory"),
            lambda b: hopfield.add_random(b.hub),
        ),
        None,
        on(LayeredBench, "add_sample", tr("&Add a sample"), LayeredBench.add_sample),
        on(
            LayeredBench,
            "clear_samples",
            tr("&Delete all samples"),
            lambda b: data_menus.delete_all_samples(b.hub),
        ),
        on(
            HopfieldBench,
            "remove_memory",
            tr("&Delete the selected memory"),
            lambda b: hopfield.remove_memory(b.hub),
        ),
    ],
    tr("&Train"): [
        Command(
            "step",
            tr("&Step"),
            lambda w: w.player.step(),
            ("F8", "Ctrl+Right"),
            tr("Learn from the next sample"),
        ),
        on(
            LayeredBench,
            "phase",
            tr("P&hase"),
            lambda b: b.player.phase(),
            "F10",
            "Ctrl+Shift+Right",
            about=tr("Take the next step in parts: forward, the loss, δ backward, the update"),
        ),
        Command(
            "back",
            tr("&Back"),
            lambda w: w.player.back(),
            ("F7", "Ctrl+Left"),
            tr("Go back one step"),
        ),
        Command(
            "epoch",
            tr("&Epoch"),
            lambda w: w.player.epoch(),
            ("F9", "Ctrl+E"),
            tr("Finish this pass through all the samples"),
        ),
        Command(
            "run",
            tr("&Run"),
            lambda w: w.player.toggle(),
            ("F5", "Ctrl+R"),
            tr("Keep stepping, or pause"),
        ),
        Command(
            "reset",
            tr("Rese&t"),
            lambda w: w.player.reset(),
            ("F6", "Ctrl+Shift+R"),
            tr("Return to step 0 and the starting weights"),
        ),
        None,
        on(
            LayeredBench,
            "diagnose",
            tr("&Why isn't it learning?"),
            lambda b: b.bring_forward("diagnosis"),
            "Ctrl+Shift+D",
        ),
        on(
            LayeredBench,
            "experiments",
            tr("E&xperiments…"),
            lambda b: b.show_experiments(),
            "Ctrl+M",
        ),
        on(LayeredBench, "pin_run", tr("Pi&n this run"), lambda b: b.hub.pin(), "Ctrl+P"),
        on(
            LayeredBench,
            "clear_ghosts",
            tr("&Clear pinned runs"),
            lambda b: b.hub.session.clear_ghosts(),
        ),
        None,
        Command("faster", tr("&Faster"), lambda w: w.player.change_speed(1), ("Ctrl+.",)),
        Command("slower", tr("S&lower"), lambda w: w.player.change_speed(-1), ("Ctrl+,",)),
    ],
    tr("&View"): [
        on(
            LayeredBench,
            "zoom_in",
            tr("Zoom &in"),
            lambda b: b.diagram.zoom_in(),
            "Ctrl++",
            "Ctrl+=",
        ),
        on(LayeredBench, "zoom_out", tr("Zoom &out"), lambda b: b.diagram.zoom_out(), "Ctrl+-"),
        on(LayeredBench, "fit", tr("&Fit"), LayeredBench.fit, "Ctrl+0"),
        None,
        on(Bench, "show_weights", tr("&Weights"), lambda b: b.bring_forward("weights"), "Ctrl+1"),
        on(
            LayeredBench,
            "show_samples",
            tr("&Samples"),
            lambda b: b.bring_forward("samples"),
            "Ctrl+2",
        ),
        on(Bench, "show_working", tr("Wor&king"), lambda b: b.bring_forward("working"), "Ctrl+3"),
        on(LayeredBench, "show_trace", tr("&Trace"), lambda b: b.bring_forward("trace"), "Ctrl+4"),
        under(Bench, tr("&All views"), Bench.view_items),
        Group(
            tr("&Go to"),
            [
                Command(
                    "next_card",
                    tr("The next &card"),
                    lambda w: w.bench.move_focus(1),
                    ("F12", "Ctrl+Tab"),
                ),
                Command(
                    "last_card",
                    tr("The card &before"),
                    lambda w: w.bench.move_focus(-1),
                    ("Shift+F12", "Ctrl+Shift+Tab"),
                ),
                Command(
                    "next_tab", tr("The next &tab"), lambda w: w.bench.turn_tab(1), ("Ctrl+PgDown",)
                ),
                Command(
                    "last_tab",
                    tr("The tab b&efore"),
                    lambda w: w.bench.turn_tab(-1),
                    ("Ctrl+PgUp",),
                ),
                Command(
                    "next_spread", tr("The next &page"), lambda w: w.bench.turn(1), ("Alt+PgDown",)
                ),
                Command(
                    "last_spread", tr("The page be&fore"), lambda w: w.bench.turn(-1), ("Alt+PgUp",)
                ),
            ],
        ),
        Group(
            tr("&Card"),
            [
                on(
                    Bench,
                    "enlarge",
                    tr("&Fill the window, or go back"),
                    lambda b: b.toggle_enlarged(b.card_in_use),
                    "Ctrl+Shift+F",
                ),
                _stretch("wider", tr("&Wider"), 1, 0),
                _stretch("narrower", tr("&Narrower"), -1, 0),
                _stretch("taller", tr("&Taller"), 0, 1),
                _stretch("lower", tr("&Lower"), 0, -1),
            ],
        ),
        None,
        Command("present", tr("&Presentation"), lambda w: w.room.toggle_presenting(), ("F11",)),
        Submenu(tr("T&heme"), lambda w, menu: w.room.theme_items(menu)),
        Submenu(tr("Si&ze"), lambda w, menu: w.room.size_items(menu)),
        Command("reset_layout", tr("&Reset the layout"), lambda w: w.room.reset_layout()),
    ],
    tr("&Lessons"): [
        Submenu(tr("&Course"), lessons.course_items),
        on(
            LayeredBench,
            "practice",
            tr("&Practice: predict, then reveal"),
            lessons.toggle_practice,
            "F4",
        ),
        Command(
            "to_lesson", tr("&Go to the lesson or back"), lambda w: w.coach.swap_focus(), ("F3",)
        ),
        None,
        Command("make_lab", tr("Make or &edit a lab"), lessons.edit_lab),
        Command("hand_out", tr("&Hand out this lab…"), lessons.ask_hand_out),
        Command("mark", tr("&Mark handed-in files…"), lessons.ask_mark),
    ],
    tr("&Help"): [
        Command("manual", tr("&Manual"), help_pages.show_manual, ("F1",)),
        Command("shortcuts", tr("&Shortcuts"), lambda w: help_pages.show_manual(w, "shortcuts.md")),
        Command("glossary", tr("&Glossary"), lambda w: help_pages.show_manual(w, "glossary.md")),
        Command("describe", tr("&Describe this view"), help_pages.describe_view, ("Shift+F1",)),
        None,
        Command("about", tr("&About nnsim"), help_pages.show_about),
    ],
}
