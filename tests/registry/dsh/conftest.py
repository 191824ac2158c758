import json

import pytest


@pytest.fixture
def work(tmp_path):
    """A user's project, with the tools switched on."""
    folder = tmp_path / "我的 paper's"
    folder.mkdir()
    switch(folder, {"research-registry": True})
    return folder


def switch(folder, plugins):
    (folder / ".dsh").mkdir(exist_ok=True)
    (folder / ".dsh/research.json").write_text(json.dumps({"plugins": plugins}))
