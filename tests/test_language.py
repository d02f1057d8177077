import ast
import locale
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import nnsim.language
from nnsim.text.words import NOUNS

ROOT = Path(__file__).parents[1]
ACCENTS = str.maketrans("aeiouAEIOU", "àéîõüÀÉÎÕÜ")


def calls(name, folder=""):
    for path in (ROOT / "nnsim" / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                yield node


@pytest.fixture(scope="module")
def accented(tmp_path_factory):
    """What Qt's own tool extracts, with an accent on every vowel as its translation."""
    path = tmp_path_factory.mktemp("language") / "nnsim_xx.ts"
    tool = Path(sys.executable).with_name("pyside6-lupdate")
    subprocess.run(
        [tool, "-extensions", "py", ROOT / "nnsim", "-ts", path], check=True, capture_output=True
    )
    tree = ElementTree.parse(path)
    for message in tree.iter("message"):
        pieces = re.split(r"(\{[^{}]*\})", message.findtext("source"))
        pieces[::2] = [piece.translate(ACCENTS) for piece in pieces[::2]]
        message.find("translation").text = "".join(pieces)
    tree.write(path, "utf-8")
    return path


def run(language, *arguments):
    environment = {**os.environ, "NNSIM_LANGUAGE": str(language), "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, *arguments],
        env=environment,
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )


def test_lupdate_finds_every_string_and_each_gets_its_fields(accented):
    found = {source.text for source in ElementTree.parse(accented).iter("source")}
    for call in calls("tr"):
        text = call.args[0].value
        assert text in found
        if call.keywords:
            assert set(re.findall(r"(?<!\{)\{(\w+)", text)) == {x.arg for x in call.keywords}, text
    nouns = (call.args[1] for call in calls("counted"))
    assert {noun.value for noun in nouns if isinstance(noun, ast.Constant)} <= set(NOUNS)


def words_outside_tr(node):
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "counted"):
        return []
    if isinstance(node, ast.Constant):
        return [node.value] if re.search("[A-Za-z]{2} [a-z]", str(node.value)) else []
    return [text for child in ast.iter_child_nodes(node) for text in words_outside_tr(child)]


def test_every_refusal_that_the_window_can_show_can_be_translated():
    for folder in ("core", "project", "gui"):
        for name in ("NnsimError", "require_range", "require_choice"):
            assert [words for call in calls(name, folder) for words in words_outside_tr(call)] == []


WINDOW = """
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar
from nnsim.gui import open_window
window = open_window()
for _ in range(4):
    window.commands["step"].trigger()
texts = [x.text() for x in (*window.commands.values(), *window.menuBar().actions())]
widgets = [*window.findChildren(QAbstractButton), *window.findChildren(QLabel)]
texts += [x.text() for x in widgets if x.isVisible()]
texts += [x.tabText(k) for x in window.findChildren(QTabBar) for k in range(x.count())]
print(*texts, window.status.line.text(), window.session.document.network.flat(), sep="\\n")
window.close_unasked()
"""


def test_the_window_speaks_the_language_and_computes_the_same(accented):
    shown = run(accented, "-c", WINDOW)
    assert "&Fîlé" in shown.stdout and "[1. 1. 1.]" in shown.stdout, shown.stderr
    words = set(re.findall(r"\w{3,}", shown.stdout.replace("&", "")))
    english = {word for word in words if word.isascii() and re.search("[aeiou]", word)}
    assert english <= {"step"}  # an activation's name, as in files


def test_a_translation_with_the_wrong_fields_is_passed_over(tmp_path):
    message = "<message><source>Saved {name}.</source><translation>%s</translation></message>"
    code = "from nnsim.language import tr; print(tr('Saved {name}.', name='a'))"
    for words, expected in (
        ("{name} ok", "a ok"),
        ("{name.__class__}", "Saved a."),
        ("{", "Saved a."),
    ):
        (tmp_path / "a.ts").write_text(f"<TS><context>{message % words}</context></TS>")
        assert run(tmp_path / "a.ts", "-c", code).stdout.strip() == expected


EXPORTS = """
import tempfile
from pathlib import Path
import nnsim
from nnsim.core.network.activations import ACTIVATIONS
document = nnsim.new([2] * (len(ACTIVATIONS) + 1), list(ACTIVATIONS))
with tempfile.TemporaryDirectory() as folder:
    for kind in ("numpy", "torch", "onnx"):
        nnsim.export(document, Path(folder, kind), kind)
        print(Path(folder, kind).read_bytes())
"""


def test_exported_code_is_not_translated(accented):
    translated = run(accented, "-c", EXPORTS)
    assert "np.maximum" in translated.stdout, translated.stderr
    assert translated.stdout == run("en", "-c", EXPORTS).stdout


@pytest.mark.parametrize("content", [None, "<TS><context>"])
def test_a_translation_that_cannot_be_read_leaves_english(tmp_path, content):
    if content is not None:
        (tmp_path / "a.ts").write_text(content)
    done = run(tmp_path / "a.ts", "-c", "from nnsim.language import tr; print(tr('Saved'))")
    assert (done.returncode, done.stdout.strip()) == (0, "Saved")
    assert done.stderr.count("\n") == 1 and "a.ts cannot be read" in done.stderr


@pytest.mark.parametrize(
    ("name", "code"),
    [("sah_RU", "sah_RU"), ("de_AT.UTF-8", "de_AT"), ("ca_ES@valencia", "ca_ES")],
)
def test_any_locale_that_the_system_has_will_do(name, code, monkeypatch):
    monkeypatch.delenv("NNSIM_LANGUAGE", raising=False)
    for function in ("setlocale", "_setlocale"):  # few systems have these locales installed
        monkeypatch.setattr(locale, function, lambda category: name)
    assert nnsim.language.language() == code
