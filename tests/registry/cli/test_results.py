import pytest

from registry.cli import results
from registry.cli.results import find_results
from registry_common.errors import Refusal

TABLE = "model,acc\nours,0.9\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*names, text=TABLE):
        for name in names:
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "project"

    return write


@pytest.mark.parametrize(
    ("manuscript", "marks"),
    [("main.tex", []), ("paper/main.tex", []), ("a/b/main.tex", [".git/HEAD"]), ("a/b/main.tex", [".git"])],
)
def test_results_are_found_in_the_repository_and_not_beside_it(project, manuscript, marks):
    root = project(manuscript, "eval/r.csv", "../other/r.csv", *marks)
    assert list(find_results(root / manuscript).digests) == ["eval/r.csv"]


def test_without_git_the_project_is_where_the_command_is_run(project, monkeypatch):
    root = project("final/v2/main.tex", "LICENSE", "eval/r.csv")
    monkeypatch.chdir(root)
    assert list(find_results(root / "final/v2/main.tex").digests) == ["eval/r.csv"]


def test_a_home_folder_is_not_searched_whole(project, monkeypatch):
    root = project("main.tex", "results/r.csv", "bank/statement.csv", ".git/HEAD")
    monkeypatch.setenv("HOME", str(root))
    assert list(find_results(root / "main.tex").digests) == ["results/r.csv"]


def test_environments_caches_and_raw_data_are_passed_over(project, monkeypatch):
    monkeypatch.setattr(results, "RAW_DATA_BYTES", 50)
    project("env/pyvenv.cfg", "env/r.csv", ".cache/r.csv", "node_modules/r.csv", "main.tex", "data/summary.csv")
    project("main.txt", "requirements.txt", text="acc: 0.9")
    root = project("data/all.csv", "results/raw/all.csv", text=TABLE * 9)
    found = find_results(root / "main.tex")
    assert sorted(found.digests) == ["data/summary.csv", "results/raw/all.csv"]
    assert list(found.unread) == ["data/all.csv"]


def test_a_link_out_of_the_repository_is_not_followed(project):
    root = project("main.tex", "../private.csv")
    (root / "r.csv").symlink_to(root.parent / "private.csv")
    (root / "gone.csv").symlink_to(root / "nothing")
    assert find_results(root / "main.tex").digests == {}


def test_what_is_named_takes_the_place_of_the_search(project):
    root = project("main.tex", "r.csv", "../cluster/r.csv", "model.pkl")
    found = find_results(root / "main.tex", [root.parent / "cluster", root / "model.pkl"])
    assert (list(found.digests), list(found.unread)) == (["../cluster/r.csv"], ["model.pkl"])
    with pytest.raises(Refusal, match="There is no file or folder"):
        find_results(root / "main.tex", [root / "mistyped"])
