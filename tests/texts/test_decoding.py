"""Texts and spec files as Windows saves them, and encodings that have to be named."""

import pytest
from support import ROOT, run_python
from texts.desk import POND, by_id, read

from aswritten.project.specs import read_book

SENTENCES = [
    ("hu", "cp1250", "A béka először három mezőt ugrik, aztán a fűben pihen."),
    ("pl", "cp1250", "Żaba skacze o trzy pola, jeśli nie jest zmęczona."),
    ("cs", "cp1250", "Žába skočí nejvýše o tři políčka."),
    ("sk", "cp1250", "Žaba môže skočiť o päť políčok."),
    ("hr", "cp1250", "Žaba skače između lopoča."),
    ("ro", "cp1250", "Broasca sare trei pătrate în linie dreaptă."),
    ("ru", "cp1251", "Лягушка прыгает на три клетки."),
    ("uk", "cp1251", "Жаба стрибає на три клітинки."),
    ("bg", "cp1251", "Жабата скача три полета."),
    ("el", "cp1253", "Ο βάτραχος πηδά τρία τετράγωνα."),
    ("tr", "cp1254", "Kurbağa üç kare sıçrar, sonra dışarı çıkar."),
    ("he", "cp1255", "הצפרדע קופצת שלוש משבצות."),
    ("ar", "cp1256", "يقفز الضفدع ثلاثة مربعات."),
    ("lt", "cp1257", "Varlė šoka per tris langelius į priekį."),
    ("lv", "cp1257", "Varde lec trīs lauciņus uz priekšu."),
    ("et", "cp1257", "Konn hüppab üle kõrkjate."),
    ("th", "cp874", "กบกระโดดได้สามช่อง."),
    ("ja", "cp932", "カエルは三マスまで跳ぶことができる。"),
    ("zh", "gbk", "青蛙最多可以跳三格。"),
    ("zh-TW", "cp950", "青蛙每回合最多可以跳三個格子。"),
    ("ko", "cp949", "개구리는 세 칸까지 뛸 수 있다."),
    ("de", "cp1252", "Ein müder Frosch springt „höchstens“ 3 Felder – bloß nicht weiter."),
    ("fr", "cp1252", "La grenouille fatiguée saute où elle veut, même au cœur de l’étang."),
    ("es", "cp1252", "¿Salta la rana pequeña? Sí, tres casillas."),
    ("pt-BR", "cp1252", "A rã não salta três posições."),
    ("sv", "cp1252", "Grodan får hoppa över två näckrosor."),
    ("is", "cp1252", "Froskurinn stekkur þrjá reiti í röð."),
    ("en", "cp1252", "A frog’s move is 6” – or ½ of that in reeds."),
]


@pytest.mark.parametrize(("language", "page", "text"), SENTENCES, ids=[each[0] for each in SENTENCES])
@pytest.mark.parametrize("encoding", ["windows", "utf-8", "utf-8-sig", "utf-16"])
def test_a_short_text_and_a_spec_file_are_read_as_saved(tmp_path, language, page, text, encoding):
    encoding = page if encoding == "windows" else encoding
    assert [each.text for each in read(text.encode(encoding), language=language)] == [text]
    details = f'format = 1\r\ntitle = "{text}"\r\nlanguage = "{language}"\r\n'
    (tmp_path / "book.toml").write_bytes(details.encode(encoding))
    (tmp_path / "glossary.toml").write_bytes(f'[[term]]\n{language} = "{text}"'.encode(encoding))
    book = read_book(tmp_path, [])
    assert (book.title, [each.words for each in book.glossary]) == (text, [{language: (text,)}])


@pytest.mark.parametrize("encoding", ["mac_roman", "utf-16-be", "utf-32", "utf-7"])
def test_a_named_encoding_is_used_and_the_text_verifies_afterwards(desk, encoding):
    expected = by_id(desk.take(POND, "--dry-run"))
    assert by_id(desk.take(POND.encode(encoding), "--encoding", encoding)) == expected
    assert list(desk.source.quotes.values()) == list(expected.values())
    for saved in (POND.encode(encoding), POND):
        assert set(by_id(desk.take(saved), "change").values()) == {"unchanged"}


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        ("カエルは跳ぶ。".encode("cp932"), []),
        ("Move 6” ± ½, for £2.".encode("cp1252"), []),  # Too many signs for the library to be sure.
        (POND.encode("utf-16-le"), []),
        (POND.encode("cp1252"), ["--encoding", "utf-8"]),
        (POND, ["--encoding", "klingon"]),
        (POND, ["--encoding", "base64"]),
    ],
    ids=range(6),
)
def test_a_text_that_cannot_be_decoded_names_the_flag_and_changes_nothing(desk, data, flags):
    before = desk.files
    result = desk.attempt(data, *flags)
    assert (result.code, "--encoding" in result.err, desk.files) == (2, True, before)


def test_a_code_page_is_reported(desk):
    assert "read as cp1252" in desk.attempt(POND.encode("cp1252")).err
    assert "read as" not in desk.attempt(POND).err


def test_a_warm_cite_imports_nothing_that_decodes_or_writes(tmp_path):
    for _ in range(2):
        words = ("-X", "importtime", "-m", "aswritten", "cite", "power", "fist")
        done = run_python(*words, cwd=ROOT, ASWRITTEN_CACHE=tmp_path)
    assert done.code == 0
    assert [name for name in ("charset_normalizer", "filelock", "tomlkit") if name in done.err] == []
