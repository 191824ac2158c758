import pytest

from registry_common.errors import Refusal
from retrieval.formats.decoding import read_text

ENTRY = "@article{plain, author = {Ada Example}, title = {Tidal pruning of decoders}}\n"
ENGLISH = ENTRY * 200
WESTERN = ["Müller", "José", "Søren Åberg", "“quoted” – dashed", "Çelik", "Größe", "Conceição", "«café»"]
CHINESE = ["张三", "周志华 机器学习", "“quoted”", "Müller", "Euler’s 1–2 Pérez Rodríguez"]


@pytest.mark.parametrize("around", [ENTRY, ENGLISH], ids=["beside one entry", "among much English"])
@pytest.mark.parametrize(
    ("encoding", "samples"),
    [
        ("cp1252", WESTERN),
        *((encoding, WESTERN + CHINESE) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_text_is_the_same_however_it_was_saved(encoding, samples, around):
    for sample in samples:
        text = f"{around}@book{{key, author = {{{sample}}}}}\n"
        assert read_text("refs.bib", text.replace("\n", "\r\n").encode(encoding)) == text


def test_chinese_prose_is_read_from_gbk():
    text = "本文研究了稀疏解码器的剪枝方法，并在三个数据集上进行了实验。\n" * 3
    assert read_text("paper.tex", text.encode("gbk")) == text


@pytest.mark.parametrize("around", ["", ENGLISH], ids=["alone", "among much English"])
@pytest.mark.parametrize("sample", [*CHINESE, "王", "1–2"])
def test_a_little_gbk_is_read_rightly_or_refused(sample, around):
    text = f"{around}@book{{key, author = {{{sample}}}}}\n"
    try:
        assert read_text("refs.bib", text.encode("gbk")) == text
    except Refusal as refusal:
        assert "Save it as UTF-8" in str(refusal)


def test_a_file_in_two_encodings_is_refused_at_the_line():
    with pytest.raises(Refusal, match=r"encoding of refs\.bib is mixed or cannot be told: see line [23]"):
        read_text("refs.bib", b"plain\n" + "Müller\n".encode() + "José and Gómez\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Иванов, Пётр"),
        ("shift_jis", "山田太郎 機械学習の基礎"),
        ("euc_kr", "김철수 기계 학습"),
        ("cp1250", "Paweł Wałęsa and Michał Kołodziej"),
        ("mac_roman", "Müller and Günther"),
    ],
)
def test_another_encoding_is_refused_and_not_garbled(encoding, names):
    with pytest.raises(Refusal, match=r"encoding of refs\.bib .* line 201"):
        read_text("refs.bib", f"{ENGLISH}@book{{key, author = {{{names}}}}}".encode(encoding))
