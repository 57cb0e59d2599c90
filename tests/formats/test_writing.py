import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats import atomic, dumps, files_in, loads, read, read_many, write
from rst_from_scratch.formats.atomic import open_atomically, write_atomically
from rst_from_scratch.formats.many import holds_many
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Document


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
@pytest.mark.parametrize("mode", ["ab", "r+b"], ids=[">>", ">"])
def test_a_redirected_stream_is_continued_not_replaced(tmp_path, mode):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (log := tmp_path / "log").touch()
    program = "import sys, rst_from_scratch.formats.atomic as a\n"
    program += "for name in sys.argv[1:]: a.write_atomically(name, b'x')"
    with open(log, mode, buffering=0) as stream:
        stream.write(b"before ")
        names = ["/dev/stdout", "/dev/fd/1", tmp_path / "link"]
        subprocess.run([sys.executable, "-c", program, *names], stdout=stream, check=True)
        stream.write(b" after")
    assert log.read_text() == "before xxx after"
    assert sorted(os.listdir(tmp_path)) == ["link", "log"]


def test_a_write_protected_file_is_left_alone_even_by_root(tmp_path):
    (path := tmp_path / "gold").write_text("gold")
    path.chmod(0o444)
    with pytest.raises(RSTError, match="gold: cannot write: it is write-protected"):
        write_atomically(path, b"new")
    assert path.read_text() == "gold" and os.listdir(tmp_path) == ["gold"]


def test_a_file_that_only_someone_else_may_write_is_left_alone(tmp_path, monkeypatch):
    (path := tmp_path / "theirs").write_text("gold")
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(RSTError, match="write-protected"):
        write_atomically(path, b"new")
    assert path.read_text() == "gold"


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch, flood):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home := tmp_path / "home"))
    write(flood, "~/x.json")
    assert os.listdir(tmp_path) == ["home"] and files_in("~") == [home / "x.json"]
    assert read("~/x.json") == flood
    (home / "two.conllu").write_text(("# newdoc\n1\tHi" + "\t_" * 8 + "\n\n") * 2)
    assert holds_many("~/two.conllu") and [each.text for each in read_many("~/two.conllu")] == ["Hi", "Hi"]


@pytest.mark.parametrize("name", ["new/", "new/.", ""])
def test_the_name_of_a_folder_never_becomes_a_file(tmp_path, flood, name):
    with pytest.raises(RSTError, match="names a folder"):
        write(flood, f"{tmp_path}/{name}", "json")
    assert not os.listdir(tmp_path)


def test_threads_that_write_one_path_leave_one_whole_result(tmp_path):
    contents = [bytes([k]) * 100_000 for k in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_atomically, [tmp_path / "one"] * len(contents), contents))
    assert (tmp_path / "one").read_bytes() in contents and os.listdir(tmp_path) == ["one"]


def test_a_name_may_be_as_long_as_the_system_allows(tmp_path, flood):
    write(flood, path := tmp_path / ("河" * 83 + ".json"))
    assert read(path) == flood


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "table").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_atomically(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and os.listdir(tmp_path) == ["table"]


def test_what_a_killed_run_left_is_cleared_and_a_running_ones_file_is_not(tmp_path):
    left, own = tmp_path / f".{'0' * 32}.partial", tmp_path / ".notes.partial"
    with open_atomically(tmp_path / "slow") as file:
        left.touch()
        own.touch()
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        atomic._clear_leftovers.cache_clear()  # as in a new process
        write_atomically(tmp_path / "quick", b"")
        file.write(b"whole")
    assert sorted(os.listdir(tmp_path)) == [own.name, "quick", "slow"]
    assert (tmp_path / "slow").read_text() == "whole"


@pytest.mark.parametrize("format", ["json", "dep", "rsd"])
def test_numpys_integers_are_written_as_numbers(format):
    document = Document.from_edus(["a", "b"], arcs=(Arc(None), Arc(np.int64(0), "x")))
    assert loads(dumps(document, format), format).arcs[1].head == 0
