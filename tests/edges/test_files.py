"""Files are read within a limit, and written whole and never over an input."""

import os

import pytest

from refboost.edges.files import check_output, read_bytes, write_whole
from refboost.values.errors import InputError


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(b"12345")
    return path


def test_the_limit_is_inclusive(data):
    assert read_bytes(data, 5) == b"12345"
    with pytest.raises(InputError, match="limit of 4 bytes"):
        read_bytes(data, 4)


def test_what_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_bytes(tmp_path / "absent", 9)
    with pytest.raises(InputError, match="is a folder"):
        read_bytes(tmp_path, 9)


def test_a_pipe_is_written_and_read_within_the_limit():
    def through_pipe(limit):
        reading, writing = os.pipe()
        write_whole(f"/dev/fd/{writing}", "12345")
        os.close(writing)
        try:
            return read_bytes(f"/dev/fd/{reading}", limit)
        finally:
            os.close(reading)

    assert through_pipe(5) == b"12345"
    with pytest.raises(InputError, match="limit"):
        through_pipe(4)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_overwritten(data, link):
    link(data, data.with_name("alias"))
    for name in ("alias", data.name):
        with pytest.raises(InputError, match="is the input"):
            write_whole(data.with_name(name), "new", inputs=[data])
    assert data.read_bytes() == b"12345"


def test_a_bad_output_is_refused_early(tmp_path):
    with pytest.raises(InputError, match="no folder"):
        check_output(tmp_path / "absent" / "model.json", [])
    with pytest.raises(InputError, match="is a folder"):
        check_output(tmp_path, [])


def test_writing_keeps_links_and_permissions(data):
    data.chmod(0o600)
    alias = data.with_name("alias")
    alias.symlink_to(data)
    write_whole(alias, "é\n")
    assert data.read_bytes() == "é\n".encode()
    assert alias.is_symlink()
    assert data.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_nothing_else(data, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="no space left"):
        write_whole(data, "new")
    assert data.read_bytes() == b"12345"
    assert list(data.parent.iterdir()) == [data]
