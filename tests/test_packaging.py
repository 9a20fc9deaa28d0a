"""What is shipped is whole, and starts without the heavy libraries."""

import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support import ROOT, refused, run
from upcard import __version__

SOURCE = ROOT / "src"


def test_the_wheel_holds_every_file_and_plays(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        shipped = set(archive.namelist())
    files = (p for p in SOURCE.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    assert {path.relative_to(SOURCE).as_posix() for path in files} <= shipped
    assert {"upcard/py.typed", "upcard/arena/web/static/index.html"} <= shipped
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    game = run("--stack", "AS 9H KD 7C", keys=[1, 10, 3], env=installed, cwd=tmp_path)
    assert "1,015" in game.stdout


def test_help_and_a_line_game_import_nothing_heavy():
    for words in ["--help"], ["play", "--style", "plain"]:
        command = [sys.executable, "-X", "importtime", "-m", "upcard", *words]
        done = subprocess.run(command, input="3\n", capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "click" in imported
        assert not imported & {"numpy", "numba", "aiohttp", "textual"}


def test_version():
    assert run("--version").stdout == f"upcard {__version__}\n"


def test_a_misspelt_command_gets_the_nearest():
    assert "Did you mean simulate?" in refused("simulat")


def test_tab_completes_commands_and_presets():
    assert "_UPCARD_COMPLETE" in run("completion", "zsh").stdout
    for typed, offered in ("upcard con", "contest"), ("upcard edge --rules eu", "european"):
        asking = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        answer = run(env=asking | {"_UPCARD_COMPLETE": "bash_complete"})
        assert answer.stdout.split() == [f"plain,{offered}"]
