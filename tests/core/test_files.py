import codecs

import pytest

import cardhall
from cardhall.support.files import decode_text, open_text

ROSTER = "Student,ID,Email\n{},1001,a@b.edu\nAnn Lee,1002,c@d.edu\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["José", "Núñez", "Müller", "€5", "Søren’s", "Åsa", "Plain"])
@pytest.mark.parametrize("padding", [0, 300_000])
def test_ordinary_files_read_alike(tmp_path, encoding, name, padding):
    text = "line\n" * (padding // 5) + ROSTER.format(name)
    (tmp_path / "file").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    with open_text(tmp_path / "file") as file:
        assert file.read() == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Wałęsa", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("やまだ たろう", "cp932"),
        ("王小明", "gbk"),
    ],
)
def test_other_code_pages_are_read_when_named(name, encoding, caplog):
    content = ROSTER.format(name).encode(encoding)
    assert decode_text(content, encoding=encoding) == ROSTER.format(name) and not caplog.text
    decode_text(content, "class.csv")
    assert all(part in caplog.text for part in ("class.csv", "a guess", "UTF-8", "--encoding"))


def test_a_byte_that_does_not_decode_is_refused_by_its_line():
    with pytest.raises(cardhall.CardhallError, match=r"class\.csv, line 2: a byte"):
        decode_text("Łukasz\nAnn".encode() + b"\x81", "class.csv")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(cardhall.CardhallError, match="is not an encoding"):
        decode_text(b"text", encoding=encoding)


def test_unicode_is_read_in_silence_and_noise_is_refused(caplog):
    assert decode_text(codecs.BOM_UTF8 + "Łukasz".encode()) == "Łukasz" and not caplog.text
    with pytest.raises(cardhall.CardhallError, match=r"photo\.png: this is not a text file"):
        decode_text(bytes(range(256)) * 10, "photo.png")


def test_a_bot_is_read_as_its_coding_line_says(tmp_path):
    # The second byte of this character is a backslash.
    source = '# coding: shift_jis\ndef act(view):\n    return {"表": "call"}["\\u8868"]\n'
    (tmp_path / "bot.py").write_bytes(source.encode("shift_jis"))
    assert cardhall.bot(str(tmp_path / "bot.py")).act(None) == "call"
