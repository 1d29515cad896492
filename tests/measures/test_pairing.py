from pathlib import Path

import pytest

from workbench.errors import WorkbenchError
from workbench.measures.pairing import Folder, noise_and_snr, pair


def folder(root, names):
    return Folder(Path(root), [Path(root, name) for name in names.split()])


def paired(clean, noisy):
    trials = pair(folder("c", clean), folder("n", noisy), {}).trials
    return [(each.name, each.clean.relative_to("c").as_posix(), each.condition) for each in trials]


@pytest.mark.parametrize(
    ("clean", "noisy", "partner", "condition"),
    [
        ("sp01.wav sp02.wav", "sp01_car_sn5.wav", "sp01.wav", "car_5dB"),
        ("sp01.wav", "car_5dB/5dB/sp01_car_sn5.wav", "sp01.wav", "car_5dB"),
        ("sp01.wav", "sp01_car_sn-5.wav", "sp01.wav", "car_-5dB"),
        ("sp01.WAV", "street/0dB/SP01.flac", "sp01.WAV", "street/0dB"),
        ("p232.wav p232_001.wav p232_0011.wav", "p232_001.wav", "p232_001.wav", ""),
        ("sp1.wav sp10.wav", "sp10-noisy.wav", "sp10.wav", "noisy"),
        ("dr1/ann/sa1.wav dr1/bob/sa1.wav", "hum/dr1/bob/sa1.wav", "dr1/bob/sa1.wav", "hum"),
        ("zoe\u0308.wav", "zo\u00eb.wav", "zoe\u0308.wav", ""),
    ],
)
def test_names_as_corpora_have_them(clean, noisy, partner, condition):
    assert paired(clean, noisy) == [(noisy, partner, condition)]


def test_conditions_are_in_order_of_snr_and_stay_apart():
    assert [each[2] for each in paired("a.wav", "w_10dB/a.wav w_-5dB/a.wav w_5dB/a.wav")] == [
        *("w_-5dB", "w_5dB", "w_10dB")
    ]
    assert [each[2] for each in paired("a.wav", "x/a_car_sn5.wav y/a_car_sn5.wav")] == [
        "x/car_sn5",
        "y/car_sn5",
    ]


def test_every_file_without_a_partner_is_named():
    pairing = pair(
        folder("c", "a.wav b.wav unused.wav x/twice.wav y/twice.wav"),
        folder("n", "a.wav b.wav stray.wav twice.wav"),
        {"tool": folder("t", "a_denoised.wav a.wav odd.wav")},
    )
    assert [each.processed for each in pairing.trials] == [{"tool": Path("t/a.wav")}, {}]
    named = {Path(problem.split()[0]) for problem in pairing.problems}
    assert named == set(map(Path, ["n/stray.wav", "n/twice.wav", "t/odd.wav", "t/a_denoised.wav", "n/b.wav"]))
    assert Path("c/unused.wav") in pairing.unused


def test_clean_and_noisy_in_one_folder():
    both = folder("all", "sp01.wav sp01_car_sn5.wav")
    pairing = pair(both, both, {})
    assert ([each.name for each in pairing.trials], pairing.problems, pairing.unused) == (
        ["sp01_car_sn5.wav"],
        [],
        [],
    )


def test_a_tool_with_nothing_in_common_is_refused():
    with pytest.raises(WorkbenchError, match="No file of tool"):
        pair(folder("c", "a.wav"), folder("n", "a.wav"), {"tool": folder("t", "b.wav")})


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("car/-5 dB", ("car", -5)), ("f16_2.5dB", ("f16", 2.5)), ("snr10", ("", 10)), ("cafe", None)],
)
def test_the_snr_in_a_condition(condition, expected):
    assert noise_and_snr(condition) == expected
