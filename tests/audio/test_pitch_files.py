import numpy as np
import pytest

from workbench.audio.pitch_files import read_pitch, write_pitch
from workbench.dsp.pitch_track import PitchTrack
from workbench.errors import WorkbenchError

POINTS = [(0.1, 120.5), (0.11, 121), (0.12, 122), (0.3, 200), (0.31, 1210.25)]
PROBES = np.array([0.05, 0.1, 0.115, 0.13, 0.2, 0.29, 0.3, 0.31, 0.4])
EXPECTED = [np.nan, 120.5, 121.5, np.nan, np.nan, np.nan, 200, 1210.25, np.nan]
PRAAT = 'File type = "ooTextFile"\nObject class = "PitchTier"\n\n'


def rows(form):
    return "".join(
        form.format(t=t, f=f, ms=round(t * 1000), i=i) + "\n" for i, (t, f) in enumerate(POINTS, 1)
    )


FORMS = {
    "long": PRAAT
    + "xmin = 0\nxmax = 1\npoints: size = 5\n"
    + rows("points [{i}]:\n number = {t}\n value = {f}"),
    "short": PRAAT + "0\n1\n5 ! 2 stretches\n" + rows("{t}\n{f}"),
    "praat spreadsheet": '"ooTextFile"\n"PitchTier"\n0 1 5\n' + rows("{t}\t{f}"),
    "praat listing": "Time_s   F0_Hz\n0.09   --undefined--\n" + rows("{t}   {f}"),
    "sonic visualiser": rows("{t},{f},New Point") + "0.32,-440,New Point\n",
    "decimal commas": "Zeit;Tonhöhe\n" + rows("{t};{f}").replace(".", ",").replace("1210", "1.210"),
    "quoted": rows('"{t}", "{f}"').replace(".", ","),
    "titles and totals": "Pitch of take 2,\n2024-05-01,\n,\nt,Hz\n" + rows("{t},{f}\n,") + "Mean,354.75\n",
    "a total in another column": "frame,t,Hz\n" + rows("{i},{t},{f}") + "Mittel,,354.75\n",
    "a title with a number": "Speaker,105\n" + rows("{t},{f}"),
    "spaced titles and totals": "Take 2 2024 May\n" + rows("{t} {f} 65.2") + "Mean 354.75 65.2\n",
    "a number over the header": ",2024\nt,Hz\n" + rows("{t},{f}"),
    "other columns": "frame,F0 (Hz),confidence,Time (ms)\n" + rows("{i},{f},0.9,{ms}"),
    "spaced": rows("{t}, {f}"),
    "empty column": rows("{t},,{f}"),
    "units": "Time (s) Pitch (Hz)\n" + rows("{t}s {f}Hz"),
    "unsorted, with repeats": "0.31,1210.25\n" + rows("{t},{f}"),
}


def read_text(tmp_path, text, encoding="utf-8"):
    (tmp_path / "take.txt").write_text(text, encoding, newline="\r\n")
    return PitchTrack(*read_pitch(tmp_path / "take.txt"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_track(tmp_path, form, encoding):
    np.testing.assert_allclose(read_text(tmp_path, FORMS[form], encoding).at(PROBES), EXPECTED)


def test_a_drawn_contour_is_joined_up(tmp_path):
    track = read_text(tmp_path, "0.1,100\n0.3,120\n0.9,180\n1.1,100\n3.1,100\n3.3,100")
    np.testing.assert_allclose(track.at(np.array([0.6, 2.0])), [150, np.nan])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no point"),
        ("0.1,0\n0.2,0", "no point"),
        (FORMS["short"][:-9], "cut off"),
        (PRAAT.replace("PitchTier", "Pitch 1"), "Down to PitchTier"),
        ("0.1,100\n0:00.2,100", "line 2"),
        ("0.1,100\n0.2,1oo", "line 2"),
        ("0.1,100\n0.1,110", "two frequencies at 0.1 s"),
        ("0.1,100\n,105\n0.3,110", "line 2 has a frequency but no time"),
        (",105\n0.2,100\n0.3,110", "line 1 has a frequency but no time"),
        ("time,hz\n#N/A,105\n0.2,100", "line 2 has a frequency but no time"),
        ("0.1,100\n0.2,110\n,105", "line 3 has a frequency but no time"),
        ("0.1,100\n0.2,110\n#N/A,105\nMean,105", "line 3 has a frequency but no time"),
        ("NaN,105\n0.2,100\n0.3,110", "line 1 has a frequency but no time"),
        ("0.1,100\nMean,105\n0.3,110", "line 2 has a frequency but no time"),
        ("frame,time,hz\n1,0.1,100\n2,,105", "line 3 has a frequency but no time"),
        ("about 0.1,100\n0.2,110\n0.3,120", "line 1"),
        ("about 0.1\t100\n0.2\t110\n0.3\t120", "line 1"),
        ("about 0.1 100\n0.2 110\n0.3 120", "line 1"),
        ("0.1 100\n0.2 110\nabout 0.3 120", "line 3"),
        ("0.1,0.93", "not 0.93"),
        ("441,100\n882,100", "whole numbers"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(WorkbenchError, match=f"take.txt.*{cause}"):
        read_text(tmp_path, text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(WorkbenchError, match=r"gone\.csv"):
        read_pitch(tmp_path / "gone.csv")


@pytest.mark.parametrize("name", ["take.csv", "take.PitchTier"])
def test_a_written_track_reads_back(tmp_path, name):
    times, hz = np.arange(40) * 0.016, np.linspace(100, 139, 40, dtype=np.float32)
    hz[[0, 1, 9, 20, 21, 22, 39]] = np.nan
    write_pitch(tmp_path / name, times, hz)
    np.testing.assert_allclose(PitchTrack(*read_pitch(tmp_path / name)).at(times), hz, rtol=1e-6)


def test_praat_and_we_read_each_others_tiers(tmp_path):
    praat = pytest.importorskip("parselmouth")
    write_pitch(tmp_path / "ours.PitchTier", *np.transpose(POINTS))
    tier = praat.read(str(tmp_path / "ours.PitchTier"))
    for form in ("text", "short text", "PitchTier spreadsheet", "headerless spreadsheet"):
        praat.praat.call(tier, f"Save as {form} file", str(tmp_path / "theirs"))
        np.testing.assert_allclose(PitchTrack(*read_pitch(tmp_path / "theirs")).at(PROBES), EXPECTED)
