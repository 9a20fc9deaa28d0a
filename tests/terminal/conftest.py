import re
import time

import pytest

from tests.terminal.typist import typed
from upcard.terminal.talk import Talk


@pytest.fixture
def learner(monkeypatch):
    """Runs a drill whose every answer is worked out from the question on the screen."""

    def drill(*args, answer):
        questions = []

        def write(self, line=""):
            shown.append(line)
            questions.extend(re.findall(r"^\n\d+/\d+  (.*)", line))

        shown = []
        with monkeypatch.context() as patch:
            patch.setattr(Talk, "write", write)
            patch.setattr(Talk, "read", lambda self, prompt: str(answer(questions[-1])))
            typed("drill", *args)
        return "\n".join(shown), questions

    return drill


@pytest.fixture
def calendar(monkeypatch):
    """The clock stands at noon on 2 March 2026, local time, until the test moves it."""

    class Calendar:
        day = 2

        def days_pass(self, days):
            self.day += days

        def time(self):
            return time.mktime((2026, 3, self.day, 12, 0, 0, 0, 0, -1))

    monkeypatch.setattr("upcard.terminal.progress.time", calendar := Calendar())
    return calendar
