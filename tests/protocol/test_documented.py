"""``docs/protocol.md`` is the protocol: its example is real, and it leaves nothing out."""

import json
import re

import pytest
from msgspec.structs import fields

from tests.arena.serving import Client, arena
from tests.support import ROOT
from upcard import Rules
from upcard.arena.settings import Limits
from upcard.protocol import messages, spectators

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
MESSAGES = [
    kind
    for module in (messages, spectators)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, messages.Message) and hasattr(kind, "alias")
]


def test_the_example_is_what_the_server_says():
    stack = re.search(r'--stack "(.+?)"', PAGE)[1]
    example = re.findall(r"^([<>]) (\{.+)$", PAGE, re.MULTILINE)
    assert len(example) > 10
    with arena(Rules.preset("vegas", seats=1), stack=stack, timeout=3) as server:
        bot = Client(server)
        for direction, text in example:
            if direction == ">":
                bot.write(text.encode() + b"\n")
                continue
            shown, (alias, data) = json.loads(text), bot.read()
            data |= {key: "..." for key in data if shown["data"].get(key) == "..."}
            assert {"alias": alias, "data": data} == shown


@pytest.mark.parametrize("kind", MESSAGES)
def test_every_message_and_field_has_its_row(kind):
    row = re.search(rf"^\| `{kind.alias}` \|.+", PAGE, re.MULTILINE)
    assert row
    for field in fields(kind):
        assert f"`{field.encode_name}`" in row[0]


def test_every_reason_and_limit_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src/upcard/arena").rglob("*.py"))
    reasons = set(re.findall(r'(?:kick|refuse|fault)\(\s*"(\w+)"', source)) - {"no_coach"}
    assert len(reasons) > 12
    assert not {reason for reason in reasons if f"`{reason}`" not in PAGE}
    limits = Limits()
    for name in ("players", "spectators", "messages_a_second", "queued_bytes", "spectator_backlog"):
        assert f"{getattr(limits, name):,}" in PAGE
