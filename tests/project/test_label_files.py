import pytest

from workbench.errors import WorkbenchError
from workbench.project.marks import HIGHEST_HZ, Mark, read_labels, write_labels

MARKS = (Mark(0.5, 1.25, "Musical noise", (300, 2500.5)), Mark(2, 2, "click, or café"), Mark(12.5, 1013.5))
AUDACITY = (
    "0.500000\t1.250000\tMusical noise\n\\\t300.000000\t2500.500000\n"
    "2.000000\t2.000000\tclick, or café\n12.500000\t1013.500000\t\n"
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "labels.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(tmp_path / "labels.txt")

    return read


def test_marks_are_written_as_audacity_writes_them(tmp_path):
    write_labels(tmp_path / "labels.txt", MARKS)
    assert (tmp_path / "labels.txt").read_text("utf-8") == AUDACITY


@pytest.mark.parametrize(
    "content",
    [
        AUDACITY,
        AUDACITY.rstrip(),
        AUDACITY.replace(".", ","),
        AUDACITY.replace("\n", "\r\n").encode("utf-8-sig"),
        AUDACITY.replace("\n", "\r"),
        AUDACITY.encode("utf-16"),
        "My labels\n\nstart\tend\tlabel\n" + AUDACITY + "\t\t\n",
        AUDACITY.replace("\t", "  "),
        AUDACITY.replace("\t", ";").replace(".", ","),
        AUDACITY.replace("\t", ",").replace("click, or café", '"click, or café"'),
        AUDACITY.replace("1013.", "1,013."),
        AUDACITY.replace("2.000000\t2.000000\tclick, or café", '"2"\t"2"\t"click, or café"'),
        AUDACITY.replace("2.000000\t2.000000", "2"),
        AUDACITY.replace("\\\t300.000000", '"\\"\t"300"'),
        AUDACITY.replace("noise", "noise\0"),
        AUDACITY + AUDACITY,
    ],
)
def test_every_way_of_saving_gives_the_same_marks(read, content):
    assert read(content) == MARKS


@pytest.mark.parametrize("label", ['"Hello, there"', "42", "a; b", "\\", "=1+1", "# one", "話し声"])
def test_labels_come_back_as_they_were(tmp_path, label):
    write_labels(tmp_path / "labels.txt", [Mark(1, 2, label)])
    assert read_labels(tmp_path / "labels.txt") == (Mark(1, 2, label),)


def test_a_band_may_be_open_or_unset(read):
    marks = read("1\t2\ta\n\\\t-1.000000\t-1.000000\n3\t4\tb\n\\\t500\t-1\n5\t6\tc\n\\\t-1\t500\n")
    assert [mark.band for mark in marks] == [None, (500, HIGHEST_HZ), (0, 500)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no line starts with a time"),
        ("0:01.5\t0:02\ta", "line 1.*in seconds"),
        ("1\t2\ta\n3\t#DIV/0!\tb", "line 2.*in seconds"),
        *(
            (f"{start}\t2.5\ta\n3\t4\tb", "line 1.*must start with")
            for start in ("NaN", "n/a", "#N/A", "", "about 0.5")
        ),
        ("1;2;a\n#DIV/0!;4,5;b", "line 2.*must start with"),
        ("2\t1\ta", "end no sooner"),
        ("1\t1e99\ta", "24 hours"),
        ("1\t2\ta\nmore words", "line 2.*must start with a time"),
        ("1\t2\ta\n\\\t300", "two frequencies"),
        ("1\t2\tcafé".encode("cp1252"), "not UTF-8"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(WorkbenchError, match=f"labels.txt.*{cause}"):
        read(content)
