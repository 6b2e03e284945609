import os
import shutil
from pathlib import Path

import pytest

from support.postgres import Postgres
from support.program import ROOT, Assay

JOBS_NICENESS = 15


@pytest.fixture
def assay(tmp_path):
    return Assay(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def each_database(request, tmp_path):
    on_postgres = request.param == "postgres"
    return Assay(tmp_path, request.getfixturevalue("postgres").new_database() if on_postgres else None)


@pytest.fixture(scope="session")
def shared_data():
    """Real third-party data, which is not part of this repository."""
    folder = Path(os.environ.get("ASSAY_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the third-party data is absent; ASSAY_TEST_DATA names its folder")
    return folder


@pytest.fixture(scope="session")
def node_package():
    def find(name):
        folder = ROOT / "tests" / "node" / name
        assert (folder / "node_modules").is_dir(), f"run `npm ci` in {folder}, as scripts/test does"
        return folder

    return find


@pytest.fixture(scope="session")
def browser():
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    chromium, driver_path = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver_path:
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        "headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
        "disable-component-update", "disable-sync", "disable-dev-shm-usage",
        "host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    driver = webdriver.Chrome(service=Service(driver_path), options=options)
    yield driver
    driver.quit()


def pytest_addoption(parser):
    parser.addoption("--real-model", action="store_true",
                     help="also test with a real chat model, which is downloaded")


def pytest_configure():
    """As nice as a sweep makes itself, or other tests would starve it."""
    os.nice(max(0, JOBS_NICENESS - os.nice(0)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks what costs much and reaches little code that other tests do not."""
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if ("browser" in item.fixturenames or parameters.get("each_database") == "postgres"
                or item.path.name in ("test_kills.py", "test_docs.py", "test_install.py")):
            item.add_marker("heavy")


def pytest_unconfigure(config):
    """Ends the output with one plain line of totals."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {name: len(reporter.stats.get(name, ())) for name in ("passed", "failed", "error", "skipped")}
        print(f"{count['passed']} passed, {count['failed'] + count['error']} failed, {count['skipped']} skipped")
