import os

import pytest
from hypothesis import HealthCheck, settings

# Property tests are seeded, so a failure comes back on the next run.
settings.register_profile(
    "upcard",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("upcard")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test, nor any program that it starts, touches the user's own saved data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("UPCARD_HOME", str(folder))
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI sets UPCARD_NO_SKIPS, so that a missing browser or language cannot pass unnoticed."""
    report = yield
    if report.skipped and os.environ.get("UPCARD_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"A skip is not allowed: {report.longrepr[2]}"
    return report
