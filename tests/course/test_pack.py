"""The course pack, on a Python that knows nothing of this checkout."""

import os
import platform
import shutil
import subprocess
import sys
import venv
import zipfile

import nbformat
import pytest
from support import missing

from booktools import ROOT, export
from booktools.course import pack
from booktools.repository import Repository

NOWHERE = Repository("", "main")
USE = """
from gamecarlo import exact, games, show
kuhn = games.kuhn_poker()
print("defineWidget" in show.playable(kuhn, exact.uniform_profile(kuhn))._repr_html_())
"""


@pytest.fixture
def python(tmp_path):
    """Run code in a new environment, which has not even pip."""
    venv.create(folder := tmp_path / "environment")
    program = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def run(code, cwd, offline=False):
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        environment["PIP_COMPILE"] = "0"
        if offline:
            environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
            environment["PIP_CONFIG_FILE"] = os.devnull
        options = {"env": environment, "capture_output": True, "text": True}
        done = subprocess.run([program, "-c", code], cwd=cwd, **options)
        return done.stdout + done.stderr

    return run


def test_the_pack_holds_the_notebooks_and_a_wheel_with_no_tools(tmp_path):
    for name in "ab":
        pack.write(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    shutil.unpack_archive(tmp_path / "a", tmp_path, "zip")
    for name in export.notebooks():
        cells = nbformat.read(tmp_path / pack.NAME / name, 4).cells
        first = next(cell for cell in cells if cell.cell_type == "code")
        assert first.source == export.first_cell(Repository.of(ROOT))
    [wheel] = tmp_path.glob("*/wheels/gamecarlo-*-py3-none-any.whl")
    inside = zipfile.ZipFile(wheel).namelist()
    assert all(name.startswith("gamecarlo") for name in inside)
    assert not [
        n for n in inside if "marking" in n or "homework" in n or "solutions" in n
    ]


def test_a_notebook_alone_says_what_to_do(python, tmp_path):
    said = python(export.first_cell(NOWHERE), tmp_path)
    assert "Download the course pack" in said and "on Colab upload" in said


def test_an_offline_pack_installs_with_no_index(python, tmp_path):
    system = {"Linux": "linux", "Darwin": "macos", "Windows": "windows"}[
        platform.system()
    ]
    odd = {("linux", "aarch64"): "linux-arm", ("macos", "x86_64"): "macos-intel"}
    here = odd.get((system, platform.machine()), system)
    try:
        pack.write(tmp_path / "pack.zip", here, "{}.{}".format(*sys.version_info))
    except subprocess.CalledProcessError:
        missing("a package index could not be reached")
    shutil.unpack_archive(tmp_path / "pack.zip", tmp_path / "my course")
    folder, cell = tmp_path / "my course" / pack.NAME, export.first_cell(NOWHERE)
    assert python(cell + USE, folder, offline=True).endswith("True\n")
    assert python(cell, folder, offline=True) == ""


@pytest.mark.slow
def test_a_pack_for_windows_has_what_only_windows_needs(tmp_path):
    pack.write(tmp_path / "pack.zip", "windows", "3.12")
    names = " ".join(zipfile.ZipFile(tmp_path / "pack.zip").namelist())
    assert "colorama" in names and "cp312-win_amd64" in names
    assert "pexpect" not in names and "linux" not in names


@pytest.mark.slow
def test_with_a_repository_a_notebook_alone_installs_from_there(python, tmp_path):
    if not shutil.which("git"):
        missing("git is not on PATH")
    shutil.copytree(ROOT / "src", (source := tmp_path / "my fork") / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in "init -b main", "add .", "commit --no-gpg-sign -m Copy":
        subprocess.run(git + command.split(), cwd=source, check=True)
    config = f"repository: {{url: '{source.as_uri()}', branch: main}}"
    (tmp_path / "_config.yml").write_text(config)
    cell = export.first_cell(Repository.of(tmp_path))
    assert python(cell + USE, tmp_path).endswith("True\n")


def test_only_buttons_that_can_work_are_offered():
    github = Repository("https://github.com/a/b.git", "main").launchers("01-x.ipynb")
    assert github["Colab"].endswith("/github/a/b/blob/main/notebooks/01-x.ipynb")
    assert "/v2/git/https%3A%2F%2Fgithub.com%2Fa%2Fb.git/main?" in github["Binder"]
    assert [*Repository("https://example.org/b", "main").launchers("x")] == ["Binder"]
    assert (
        Repository("file:///b", "main").launchers("x") == NOWHERE.launchers("x") == {}
    )


@pytest.mark.parametrize(
    "url", ["git@example.org:a/b", "https://me:secret@example.org/b"]
)
def test_an_address_that_students_cannot_use_is_refused(url, tmp_path):
    (tmp_path / "_config.yml").write_text(f"repository: {{url: '{url}', branch: main}}")
    with pytest.raises(ValueError, match="must begin with https://"):
        Repository.of(tmp_path)
