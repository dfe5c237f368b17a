import random

import pytest

from vflow_live.base.errors import InputError
from vflow_live.base.files import file_encoding, read_text
from vflow_live.base.text import decode, folded, in_order

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"]


def saved(text, encoding):
    return ("\ufeff" * encoding.startswith("utf-16") + text).encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_texts_come_back_as_they_were_saved(encoding):
    chance = random.Random(0)
    texts = ["", "é", "€5", "“x”", "ñandú;ÅÄÖ\n", '@charset "windows-1252"; é', "<<{$#}>>©"]
    texts += ["".join(chance.choices("ab ,;\n1", k=size % 9)) + chance.choice("éüßÅ€©–") for size in range(200)]
    assert [decode(saved(text, encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("before", [0, *range(65_530, 65_538), 300_000])
def test_a_large_file_is_known_by_one_letter_anywhere(tmp_path, encoding, before):
    text = "a" * before + ("é€" if encoding == "cp1252" else "é😀" * 20_000) + "\n"
    (file := tmp_path / "large").write_bytes(saved(text, encoding))
    assert file.read_text(file_encoding(file)) == text


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Cannot read .*: No such file"), (b"\x89PNG\0\0", "is not text"), (b"a" * 1001, "larger than 0.001 MB")],
)
def test_a_file_that_cannot_be_read_says_why_and_what_to_do(tmp_path, content, message):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=f"{message}.*Give a list"):
        read_text(tmp_path / "file", "Give a list.", limit=1000)


def test_spellings_of_one_name_fold_together():
    assert folded("  Jose\u0301\u00a0 STRAẞE ") == folded("josé strasse")


def test_right_to_left_names_are_joined_by_a_word():
    assert in_order(["“Title”", "“$5”"]) == "“Title” → “$5”"
    assert in_order(["“שלום”", "“49”", "“اشتر”"]) == "“שלום”, then “49”, then “اشتر”"
