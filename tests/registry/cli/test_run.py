"""The `run` command, in real processes. With --relay it prints its record, and needs no database."""

import hashlib
import json
import os
import pty
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from registry.cli.runs import outbox, process, reporter
from registry.cli.runs.log import TAIL, WINDOW, Log
from registry.cli.runs.provenance import content_hash, git_state
from registry_common.errors import Refusal, Unavailable
from tests.fixtures.instances import COMMAND, wait_until
from tests.fixtures.manuscripts import manuscript_files

STUBBORN = "trap 'exit 0' INT TERM HUP; echo REGISTRY_METRIC a=1; touch ready; while :; do sleep 0.05; done"


def relay(folder, script, *options, **env):
    command = [COMMAND, "run", "--relay", *options, "--", "sh", "-c", script]
    return subprocess.Popen(command, cwd=folder, env=os.environ | env, stdout=subprocess.PIPE, start_new_session=True)


def ended(running):
    return json.loads(running.communicate(timeout=60)[0].splitlines()[-1])


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder):
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(folder, *arguments)
    return git(folder, "rev-parse", "HEAD").strip()


def test_a_number_from_a_real_script_passes_the_gate_until_it_is_edited(instance):
    folder = instance.folder / "paper"
    folder.mkdir()
    for name, text in manuscript_files(r"Our model reaches 92.4\% accuracy.").items():
        (folder / name).write_text(text)
    (folder / "train.py").write_text(
        "import sys\nprint('REGISTRY_METRIC accuracy =', 1201 / 1300)\nsys.stderr.write('hm\\n')"
    )
    commit = commit_all(folder)

    done = instance.run("run", "--", sys.executable, "train.py", cwd=folder)
    assert (done.returncode, done.stdout) == (0, f"REGISTRY_METRIC accuracy = {1201 / 1300}\n")
    assert done.stderr.startswith("hm\nresearch-registry: Run ") and f"Commit {commit[:12]}." in done.stderr
    run_id = done.stderr.split()[3]
    instance.call("claim_add", statement="Our model reaches 92.4% accuracy.", run_id=run_id, metric="accuracy")
    instance.call("claim_check")
    assert instance.run("gate", folder).returncode == 0

    (folder / "paper.tex").write_text((folder / "paper.tex").read_text().replace("92.4", "94.2"))
    blocked = instance.run("gate", folder)
    assert blocked.returncode == 1 and "paper.tex:3  sentence_changed" in blocked.stdout


def test_with_the_server_down_the_run_goes_on_and_is_delivered_once(embedded):
    server = embedded.serve()
    env = embedded.client_env()
    os.killpg(server.pid, signal.SIGKILL)
    server.wait()
    done = embedded.run("run", "--", "sh", "-c", "echo $REGISTRY_TOKEN; exit 7", env=env)
    assert done.returncode == 7 and "The record is kept" in done.stderr
    [kept] = (embedded.folder / "client").rglob("*.ended")
    record = kept.read_text()
    assert env["REGISTRY_TOKEN"] not in record
    assert embedded.run("run", "--deliver", env=env | {"REGISTRY_PROJECT": "other"}).stdout == "Delivered 0 runs.\n"

    embedded.serve()
    assert embedded.call("project_status", env=env)["runs"] == {"finished": 1}
    kept.write_text(record)  # as if the reply had been lost
    assert embedded.run("run", "--deliver", env=env).stdout == "Delivered 1 run.\n"
    assert embedded.call("project_status", env=env)["runs"] == {"finished": 1} and not kept.exists()


def test_a_killed_recorder_leaves_a_lost_run(embedded):
    running = embedded.start(COMMAND, "run", "--", "sh", "-c", STUBBORN)
    wait_until(lambda: embedded.call("project_status")["runs"] == {"running": 1})
    os.killpg(running.pid, signal.SIGKILL)
    running.wait()
    assert embedded.call("project_status")["runs"] == {"lost": 1}


def test_the_record_holds_hashes_and_names_and_no_secret(tmp_path):
    (tmp_path / "in.csv").write_text("1")
    script = "echo $MY_KEY >&2; echo '{\"a\": 2}' > m.json; echo REGISTRY_METRIC a=1 b=3; printf 1 > out; exit 3"
    options = ["--input=in.csv", "--output=out", "--output=absent", "--metrics=m.json"]
    running = relay(tmp_path, script, *options, MY_KEY="hunter22", PLAIN="visible-value")
    record, one = ended(running), hashlib.sha256(b"1").hexdigest()
    assert (running.returncode, record["exit_code"], record["metrics"]) == (3, 3, {"a": 2, "b": 3})
    assert (record["inputs"], record["outputs"]["out"], record["outputs"]["absent"]) == ({"in.csv": one}, one, "")
    assert {"MY_KEY", "PLAIN"} <= set(record["env_keys"]) and record["log_tail"].startswith("***\n")
    assert "hunter22" not in str(record) and "visible-value" not in str(record)


def test_an_earlier_runs_metrics_file_gives_nothing(tmp_path):
    (tmp_path / "m.json").write_text('{"accuracy": 0.99}')
    record = ended(relay(tmp_path, "true", "--metrics=m.json"))
    assert record["metrics"] == {} and "did not write m.json" in record["log_tail"]


def test_a_missing_input_runs_nothing(tmp_path):
    running = relay(tmp_path, "touch ran", "--input=absent")
    running.communicate()
    assert running.returncode == 2 and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_cancelled_run_has_no_exit_code_though_the_program_exits_0(tmp_path, number):
    running = relay(tmp_path, STUBBORN)
    wait_until((tmp_path / "ready").exists)
    running.send_signal(number)
    record = ended(running)
    assert (record["status"], record["exit_code"], running.returncode) == ("cancelled", None, 128 + number)


def child(script, timeout=None):
    log = Log()
    return process.Child(["sh", "-c", script], os.environ, log, quiet=True).run(timeout), log.tail(())


def test_a_time_out_ends_even_descendants_that_ignore_it(monkeypatch):
    monkeypatch.setattr(process, "GRACE", 0.1)
    ending, pid = child("sh -c 'trap \"\" TERM; echo $$; exec sleep 60' & trap 'exit 0' TERM; wait", timeout=1)
    assert (ending.code, ending.cancelled) == (124, True)
    wait_until(lambda: not psutil.pid_exists(int(pid)) or psutil.Process(int(pid)).status() == "zombie", 5)


def test_a_crash_is_a_failure_and_a_missing_program_is_127():
    assert child("kill -KILL $$")[0] == process.ProcessExit(137, remark="Ended by signal 9.")
    assert process.Child(["./no-such-program"], os.environ, Log(), quiet=True).run(None).code == 127


def test_in_a_terminal_the_program_has_one_too_and_hears_ctrl_c_once(embedded):
    script = (
        "import signal, sys, time; heard = []; signal.signal(2, lambda *_: heard.append(1))\n"
        "print('tty', sys.stdout.isatty(), input())\n"
        "while not heard: time.sleep(0.01)\n"
        "time.sleep(0.3); print('heard', len(heard))"
    )
    ours, theirs = pty.openpty()
    login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", login, COMMAND, "run", "--", sys.executable, "-c", script]
    with subprocess.Popen(command, stdin=theirs, env=embedded.env, cwd=embedded.folder) as running:
        os.close(theirs)
        shown = b""
        for keys, awaited in ((b"typed\n", b"tty True typed\r\n"), (b"\x03", b"cancelled")):
            os.write(ours, keys)
            while awaited not in shown:
                shown += os.read(ours, 1000)
    os.close(ours)
    assert b"heard 1\r\n" in shown and running.returncode == 130


def test_the_log_keeps_a_plain_tail_and_reads_lines_split_across_chunks():
    log = Log()
    log.write(1, b"x" * 99 + b".\n" * WINDOW + b"10%\r100%\r\n\x1b[1mREGISTRY_MET")
    log.write(2, b"hun")
    log.write(1, b"RIC a=0.9\x1b[0m\n\xff\0")
    for stream, chunk in ((2, b"ter22\n"), (1, b""), (2, b"")):
        log.write(stream, chunk)
    tail = log.tail(["hunter22"])
    assert tail.endswith("\n100%\nREGISTRY_METRIC a=0.9\n***\n\ufffd") and len(tail) <= TAIL
    assert log.metrics.values == {"a": 0.9}


def test_a_tree_is_dirty_with_changed_or_untracked_code_and_not_with_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.py").write_text("1")
    assert git_state(["x"], []) == {}
    commit = commit_all(tmp_path)
    (tmp_path / "results.json").write_text("1")
    assert git_state(["x"], []) == {"directory": "", "commit": commit, "dirty": False, "diff_sha256": ""}
    hashes = set()
    for name in ("run.yaml", "new.py", "train.py"):
        (tmp_path / name).write_text("2")
        hashes.add(git_state(["x", "--config=run.yaml"], [])["diff_sha256"])
    assert len(hashes - {""}) == 3


def test_a_folders_hash_follows_links_and_survives_a_loop(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "store").mkdir()
    (tmp_path / "data/link").symlink_to(tmp_path / "store")
    (tmp_path / "data/loop").symlink_to(tmp_path / "data")
    before = content_hash(tmp_path / "data")
    (tmp_path / "store/a").write_text("1")
    assert content_hash(tmp_path / "data") != before


def test_heartbeats_go_on_through_an_outage(monkeypatch, tmp_path):
    heard, beaten = [], threading.Event()

    class Client:
        def call(self, tool, record):
            heard.append(record["status"])
            if len(heard) == 1:
                raise Unavailable("server_unreachable", "Down.")
            beaten.set()

    monkeypatch.setenv("REGISTRY_HOME", str(tmp_path))
    monkeypatch.setattr(reporter, "HEARTBEAT", 0.01)
    monkeypatch.setattr(reporter, "client_for", lambda patient: Client())
    with reporter.reporting({"run_id": "r", "status": "running"}) as going:
        assert beaten.wait(10)
        assert going.finish({"run_id": "r", "status": "finished"})
    assert (heard[:2], heard[-1], outbox.waiting()) == (["running", "running"], "finished", [])


def test_a_refused_record_is_set_aside_and_holds_up_no_other(monkeypatch, tmp_path):
    def send(record):
        if record["run_id"] == "a":
            raise Refusal("run_over", "No.")

    monkeypatch.setenv("REGISTRY_HOME", str(tmp_path))
    for run_id in "ab":
        with outbox.owning(run_id):
            outbox.keep({"run_id": run_id, "status": "finished"})
    warnings = []
    assert (outbox.deliver(send, warnings.append), outbox.waiting()) == (1, [])
    assert "a.refused" in warnings[0]
