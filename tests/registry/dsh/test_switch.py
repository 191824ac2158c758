"""The project switch, as the command writes it and as both the command and the bundle read it."""

import json
import subprocess

import pytest

from registry.cli.main import main
from registry.dsh.build import SOURCES
from registry.dsh.switch import OUR_KEY, SEARCH_KEY, Switch
from registry_common.errors import Refusal

ALL, SEARCH, OFF = "all", "search", "off"
FILES = {
    "true": (b'{"plugins": {"research-registry": true}}', ALL),
    "enabled": (b'{"plugins": {"research-registry": {"enabled": true}}}', ALL),
    "top level": (b'{"research-registry": true}', ALL),
    "byte-order mark and CRLF": (b'\xef\xbb\xbf{\r\n"plugins": {"research-registry": true}\r\n}', ALL),
    "the search key": (b'{"plugins": {"academic-search": {"enabled": true}}}', SEARCH),
    "both keys": (b'{"academic-search": true, "plugins": {"research-registry": true}}', ALL),
    "ours off, search on": (b'{"plugins": {"academic-search": true, "research-registry": false}}', SEARCH),
    "plugins wins": (b'{"research-registry": true, "plugins": {"research-registry": false}}', OFF),
    "plugins wins with null": (b'{"research-registry": true, "plugins": {"research-registry": null}}', OFF),
    "settings alone": (b'{"plugins": {"research-registry": {"project": "lab"}}}', OFF),
    "a string": (b'{"plugins": {"research-registry": "true"}}', OFF),
    "a number": (b'{"plugins": {"research-registry": {"enabled": 1}}}', OFF),
    "another plugin": (b'{"plugins": {"paper-reader": true}}', OFF),
    "plugins is a list": (b'{"research-registry": true, "plugins": ["research-registry"]}', OFF),
    "trailing comma": (b'{"plugins": {"research-registry": true,}}', OFF),
    "UTF-16": ('{"research-registry": true}'.encode("utf-16"), OFF),
    "null": (b"null", OFF),
    "empty": (b"", OFF),
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A repository, with the working directory two folders down."""
    root = tmp_path / "论文"
    for folder in (".git", ".dsh", "paper/figures"):
        (root / folder).mkdir(parents=True)
    monkeypatch.chdir(root / "paper/figures")
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "account"))
    return root


@pytest.fixture
def file(root):
    return root / ".dsh/research.json"


@pytest.mark.parametrize(("content", "expected"), FILES.values(), ids=FILES)
def test_the_command_reads_the_switch(root, file, content, expected):
    file.write_bytes(content)
    switch = Switch.nearest(root / "paper")
    try:
        found = ALL if switch.settings(OUR_KEY) else SEARCH if switch.settings(SEARCH_KEY) else OFF
    except Refusal:
        found = OFF
    assert found == expected


@pytest.mark.outside
@pytest.mark.parametrize(("content", "expected"), FILES.values(), ids=FILES)
def test_the_bundle_reads_it_the_same(file, content, expected):
    file.write_bytes(content)
    code = "import(process.argv[1]).then(({readSwitch}) => console.log(JSON.stringify(readSwitch(process.cwd()))))"
    found = json.loads(subprocess.check_output(["node", "-e", code, SOURCES / "switch.js"]))
    assert (OFF if not found else SEARCH if found["searchOnly"] else ALL) == expected


def test_enable_and_disable_touch_only_our_key(file, capsys):
    theirs = {"版本": 2, "paper-reader": True, "plugins": {"academic-search": {"enabled": True, "dataRoot": "文献"}}}
    file.write_text(json.dumps(theirs | {OUR_KEY: False}), "utf-8-sig")
    assert main(["dsh", "enable", "--project", "lab", "--data-root", "downloads"]) == 0
    assert main(["dsh", "disable"]) == 0
    assert "only the six academic_* tools" in capsys.readouterr().out
    content = json.loads(file.read_bytes())
    assert content["plugins"].pop(OUR_KEY) == {"enabled": False, "project": "lab", "dataRoot": "downloads"}
    assert content == theirs

    assert main(["dsh", "enable"]) == main(["dsh", "status"]) == 0
    assert f"Project: lab\nData root: {file.parents[1] / 'downloads'}\nBundle: none" in capsys.readouterr().out


def test_the_root_is_a_worktree_or_else_the_working_directory(tmp_path):
    (tmp_path / "tree/sub").mkdir(parents=True)
    assert Switch.nearest(tmp_path / "tree/sub").root == tmp_path / "tree/sub"
    (tmp_path / "tree/.git").write_text("gitdir: elsewhere")
    assert Switch.nearest(tmp_path / "tree/sub").root == tmp_path / "tree"


def test_asking_or_disabling_creates_no_file(file, capsys):
    assert main(["dsh", "status"]) == main(["dsh", "disable"]) == 0
    assert (capsys.readouterr().out.count("Off in"), file.exists()) == (2, False)


@pytest.mark.parametrize("action", ["enable", "disable", "status"])
def test_a_broken_file_is_named_and_left_alone(file, capsys, action):
    file.write_text('{"plugins": {"paper-reader": true,}}')
    assert main(["dsh", action]) == 2
    assert "line 1 column" in capsys.readouterr().err
    assert file.read_text() == '{"plugins": {"paper-reader": true,}}'


@pytest.mark.parametrize(
    "option", [("--data-root", "../account/profiles"), ("--data-root", "link/new"), ("--project", "../lab")], ids=str
)
def test_the_account_folder_and_a_path_for_a_slug_are_refused(root, file, option):
    (root.parent / "account").mkdir()
    (root / "link").symlink_to(root.parent / "account")
    assert (main(["dsh", "enable", *option]), file.exists()) == (2, False)
