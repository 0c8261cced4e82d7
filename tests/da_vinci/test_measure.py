"""The button "Measure this computer", in Chromium."""

import base64
import gzip
import json

import pytest
from playwright.sync_api import expect

from booktools import chromium
from gamecarlo import da_vinci, search
from gamecarlo.da_vinci.board.measure import page_study
from gamecarlo.show.widgets import Widget

SOFTWARE_GPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]
PATIENCE = 300_000  # milliseconds; compiling for a software GPU is slow


@pytest.fixture
def open_widget(browser, tmp_path):
    browsers, errors = [], []

    def opened(widget, flags=()):
        launch, path = browser.browser_type.launch, tmp_path / "page.html"
        browsers.append(launch(executable_path=chromium.find(), args=list(flags)))
        path.write_text(f"<meta charset=utf-8>{widget._repr_html_()}", encoding="utf-8")
        page = browsers[-1].new_page(offline=True)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield opened
    for each in browsers:
        each.close()
    assert errors == []


def altered(change):
    """The widget, with a change to its programs or its plan."""
    change(study := page_study(1))
    text = base64.b64encode(gzip.compress(json.dumps(study).encode())).decode()
    return Widget("measure", [{"study": text}], "gamecarlo.da_vinci.board")


def measure(page, until="Finished"):
    page.get_by_role("button", name="Measure this computer").click()
    expect(page.get_by_role("status")).to_contain_text(until, timeout=PATIENCE)
    return page.locator("p").inner_text()


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the record").click()
    [record] = search.studies(download.value.path())
    return record


def test_without_webgpu_it_measures_the_cpu_and_says_why(open_widget):
    page = open_widget(da_vinci.measure_this_computer(1), ["--disable-gpu"])
    notes = measure(page)
    assert "The CPU gives exactly" in notes and "No GPU is measured, because" in notes
    assert page.get_by_role("img").count() == 3
    record = saved(page)
    assert record.gpu is None and "JavaScript" in record.software
    for experiment in ("budget", "threads", "weak"):
        assert len(record.curves(experiment, "cpu")["plain"].rate) >= 2


def test_an_imitation_runs_every_shader_if_asked_and_is_not_recorded(open_widget):
    page = open_widget(da_vinci.measure_this_computer(1), SOFTWARE_GPU)
    assert "imitates a GPU" in measure(page)
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Measure this computer").click()
    expect(page.locator("p")).to_contain_text("So does", timeout=PATIENCE)
    expect(page.get_by_role("status")).to_contain_text("Finished", timeout=PATIENCE)
    titles = [x.get_attribute("aria-label") for x in page.get_by_role("img").all()]
    assert len(titles) == 7 and not any("GPU" in title for title in titles)
    record = saved(page)
    assert record.gpu is None and {t.device for t in record.timings} == {"cpu"}


def as_if_real(study):
    """Pass the imitation off as a GPU, with one shader, so that it compiles sooner."""
    study["worker"] = study["worker"].replace("imitation: ", "imitation: false, was: ")
    shader = study["variants"]["plain"]["shader"]
    study["engine"]["wgsl"] = {shader: study["engine"]["wgsl"][shader]}
    study["gpuPlan"] = [x for x in study["gpuPlan"] if x["variant"] == "plain"]


def test_a_real_gpus_record_has_all_its_experiments(open_widget):
    page = open_widget(altered(as_if_real), SOFTWARE_GPU)
    measure(page)
    record = saved(page)
    assert "swiftshader" in record.gpu
    assert record.curves("threads", "gpu")["plain"].threads[-1] > 32
    assert all(record.curves(name, "gpu") for name in ("budget", "warps", "weak"))


def test_a_gpu_whose_counts_differ_is_not_timed(open_widget):
    def spoil(study):
        as_if_real(study)
        shaders = study["engine"]["wgsl"]
        shaders |= {
            k: v.replace("0x21F0AAADu", "0x21F0AAAFu") for k, v in shaders.items()
        }

    page = open_widget(altered(spoil), SOFTWARE_GPU)
    assert "gave different counts" in measure(page)
    assert saved(page).gpu is None


def test_it_can_be_stopped_and_started_again(open_widget):
    page = open_widget(da_vinci.measure_this_computer(600))
    for _ in range(2):
        measure(page, until="Timing series")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("status")).to_have_text("Stopped.")
    for _ in range(100):
        if page.workers:
            page.wait_for_timeout(100)
    assert page.workers == []
