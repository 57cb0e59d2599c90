import pytest
from download import File, fetch, read_manifest

from rst_from_scratch.errors import RSTError

CONTENT = {"a.txt": b"first\n", "deep/b.txt": b"second\n"}


@pytest.fixture
def files(server, manifest_of, tmp_path):
    server.files.update(CONTENT)
    checksums = read_manifest(manifest_of(CONTENT))
    return [File(path, checksum, tmp_path / "out" / path) for path, checksum in checksums.items()]


def fetched(files):
    return {file.path: file.target.read_bytes() for file in files if file.target.exists()}


def test_a_second_run_fetches_only_what_is_damaged(server, files):
    fetch(files, server.url)
    files[0].target.write_bytes(b"fir")
    server.requests.clear()
    fetch(files, server.url)
    assert fetched(files) == CONTENT
    assert server.requests == ["a.txt"]


@pytest.mark.parametrize("fault", ["cut", "garble", "hang up", 429, 503])
def test_a_passing_fault_is_retried(server, files, fault):
    server.faults["a.txt"] = [fault, fault]
    fetch(files, server.url)
    assert fetched(files) == CONTENT


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["cut"] * 3, "cut off"),
        (["garble"] * 3, "wrong checksum"),
        (["hang up"] * 3, "closed"),
        ([404], "404"),
    ],
)
def test_a_lasting_fault_leaves_no_file_and_the_next_run_goes_on(server, files, faults, cause):
    server.faults["deep/b.txt"] = list(faults)
    with pytest.raises(RSTError, match=f"deep/b.txt: .*{cause}.*run again"):
        fetch(files, server.url)
    assert fetched(files) == {"a.txt": b"first\n"}
    fetch(files, server.url)
    assert fetched(files) == CONTENT
    assert server.requests.count("a.txt") == 1


def test_a_local_copy(files, tmp_path):
    copy = tmp_path / "copy"
    with pytest.raises(RSTError, match="no such folder"):
        fetch(files, str(copy))
    (copy / "deep").mkdir(parents=True)
    (copy / "a.txt").write_bytes(b"first\r\n")
    with pytest.raises(RSTError, match="b.txt: cannot read"):
        fetch(files, str(copy))
    (copy / "deep" / "b.txt").write_bytes(b"another version\n")
    with pytest.raises(RSTError, match="b.txt: wrong checksum"):
        fetch(files, str(copy))
    (copy / "deep" / "b.txt").write_bytes(b"second\n")
    fetch(files, str(copy))
    assert fetched(files) == CONTENT
