"""The build's guards, tried on a one-page book."""

import shutil

import numpy as np
import pytest

from booktools import ROOT, build, figures, vendor
from booktools.prose import Prose
from gamecarlo import montecarlo, show
from gamecarlo.show.theme import canvas

HEAD = """---
jupytext:
  text_representation: {extension: .md, format_name: myst}
kernelspec: {name: python3, display_name: Python 3, language: python}
---
# Title

"""


def cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```\n"


@pytest.fixture
def book(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")
    for folder in ("book", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "book" / "references.bib").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        pytest.param("```{nonsense}\n```", "Unknown directive", marks=pytest.mark.slow),
        (cell("1 / 0"), "ZeroDivisionError"),
        (cell("import warnings; warnings.warn('careful')"), "stderr"),
    ],
)
def test_a_fault_fails_the_build_every_time(book, fault, reason, capfd):
    (book / "book" / "index.md").write_text(HEAD + fault)
    assert not build.build(book)
    assert not build.build(book)
    assert reason in "".join(capfd.readouterr())


@pytest.mark.slow
def test_pages_run_again_only_when_the_code_or_the_text_has_changed(book):
    (book / "book" / "index.md").write_text(HEAD + cell("open('runs', 'a').write('x')"))
    assert build.build(book)
    assert build.build(book)
    assert (book / "book" / "runs").read_text() == "x"
    (book / "src" / "new.py").touch()
    assert build.build(book)
    assert (book / "book" / "runs").read_text() == "xx"
    page = book / "book" / "index.md"
    page.write_text(page.read_text() + "\nNew prose, which a cell might check.\n")
    assert build.build(book)
    assert (book / "book" / "runs").read_text() == "xxx"


def plot(height, name="line"):
    return HEAD + cell(
        "open('runs', 'a').write('x')\nfrom gamecarlo import show\n"
        f'show.save(show.curves([0, 1, 2], {{"y": [0, {height}, 1]}}), "{name}")'
    )


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.slow
def test_the_figures_follow_the_page_whether_or_not_it_runs(book):
    def built(text):
        (book / "book" / "index.md").write_text(text)
        assert build.build(book)
        return files(book / "figures")

    def runs():
        return len((book / "book" / "runs").read_text())

    first = built(plot(0.3))
    assert first.keys() == {"line.png", "line.pdf"}
    shutil.rmtree(book / "figures")
    assert built(plot(0.3)) == first and runs() == 1
    shutil.rmtree(book / "figures")
    shutil.rmtree(book / "_build" / build.DRAFTS)
    assert built(plot(0.3)) == first and runs() == 2

    assert built(plot(0.300001)) == first != files(book / "_build" / build.DRAFTS)
    moved = built(plot(0.6))
    assert all(moved[name] != first[name] for name in first)
    assert built(plot(0.3)) == first  # a text that the cache has seen before

    shutil.rmtree(book / "figures")
    assert built(plot(0.3, "renamed")).keys() == {"renamed.png", "renamed.pdf"}


def test_a_build_keeps_a_figure_that_differs_only_by_rounding(book):
    show.save(show.curves([0, 1, 2], {"y": [0, 0.3, 1]}), "line", book / "figures")
    committed = files(book / "figures")
    (book / "book" / "index.md").write_text(plot(0.300001))
    assert build.build(book)
    assert files(book / "_build" / build.DRAFTS)["line.pdf"] != committed["line.pdf"]
    assert files(book / "figures") == committed


def test_two_figures_of_one_name_fail_the_build(book, capsys):
    for name in "index.md", "copy.md":
        (book / "book" / name).write_text(plot(0.3))
    assert not build.build(book)
    assert "'line', in copy.md and index.md" in capsys.readouterr().out


def dots(data):
    with canvas() as (figure, ax):
        ax.plot(*data.reshape(2, -1), "o", markersize=3)
    return figure


def shades(data):
    return show.heatmap(data[:216].reshape(6, 36), height=3)


def walk(data):
    return show.curves(np.arange(len(data)), {"walk": (data - 0.5).cumsum()})


def band(data):
    return show.convergence(montecarlo.running_estimate(data), 0.5)


def replaced(folder, committed, draft):
    """The files of the committed figure that an update replaces by the draft's."""
    show.save(committed, "a", folder / "figures")
    show.save(draft, "a", folder / "drafts")
    before, drafts = files(folder / "figures"), files(folder / "drafts")
    assert before != drafts
    figures.update(folder / "figures", folder / "drafts", ["a"])
    after = files(folder / "figures")
    assert after in (before, drafts)
    return {name for name in after if after[name] != before[name]}


DATA, NOISE = np.random.default_rng(1).random((2, 3_000))


@pytest.mark.parametrize("draw", [dots, walk, band])
def test_errors_of_a_millionth_replace_no_figure(draw, tmp_path):
    assert not replaced(tmp_path, draw(DATA), draw(DATA + 2e-6 * (NOISE - 0.5)))


def test_a_heatmap_on_the_border_between_shades_is_not_replaced(tmp_path):
    """Every cell lies on the border between two of the colour map's 256 shades."""
    borders = np.append([0, 256], np.arange(20, 234)) / 256
    lower = np.append([0, 1], borders[2:] - 1e-7)
    assert not replaced(tmp_path, shades(borders), shades(lower))


def labelled(text):
    figure = show.curves([0, 1], {"y": [0, 1]})
    figure.axes[0].text(0.2, 0.7, text, size=7)
    return figure


def nudged(data, by):
    return np.where(np.arange(len(data)) == 3, data + by, data)


@pytest.mark.parametrize(
    ("draw", "before", "after"),
    [
        (labelled, "0.38", "0.39"),
        (labelled, "0.38", "0.36"),
        (labelled, "0.35", "0.36"),
        (dots, DATA[:40], nudged(DATA[:40], 0.003)),
        (walk, DATA[:9], nudged(DATA[:9], 0.01)),
        (shades, DATA, nudged(DATA, -0.06)),
    ],
    ids=["8 to 9", "8 to 6", "5 to 6", "a point", "a line", "a shade"],
)
def test_a_small_real_change_replaces_both_files(draw, before, after, tmp_path):
    assert replaced(tmp_path, draw(before), draw(after)) == {"a.png", "a.pdf"}


def test_a_missing_damaged_or_resized_figure_is_replaced(tmp_path):
    folder, drafts = tmp_path / "figures", tmp_path / "drafts"
    show.save(labelled("a"), "a", drafts)
    wanted = files(drafts)
    for damage in (
        lambda: None,  # there is no folder yet
        (folder / "a.pdf").unlink,
        lambda: (folder / "a.png").write_text("not a picture"),
        lambda: (folder / "a.png").write_bytes(wanted["a.png"][:999]),
        lambda: show.save(shades(DATA), "a", folder),
    ):
        damage()
        figures.update(folder, drafts, ["a"])
        assert files(folder) == wanted


def test_without_npm_the_build_says_that_it_will_use_a_cdn(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(vendor, "MATHJAX", tmp_path / "absent.js")
    monkeypatch.setenv("PATH", str(tmp_path))
    vendor.fetch_mathjax()
    assert "npm is not installed" in capsys.readouterr().out


def test_prose_must_match_the_computation(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(HEAD + "It is\n0.35, or 7/20, at 95%.\n\n" + cell("'is 0.9'"))
    says = Prose(page)
    says("It is 0.35")
    for wrong in ("is 0.3", "is 0.9", "35"):
        with pytest.raises(AssertionError, match="should say"):
            says(wrong)
    with pytest.raises(AssertionError, match="7/20"):
        says.nothing_else("95%")
    says("or 7/20")
    says.nothing_else("95%")
