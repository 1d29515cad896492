"""The pictures of inner values, and the artifact survey, on a recording of several blocks."""

import numpy as np
import pytest
import soundfile

from tests.measures.test_artifacts import burst
from tests.signals import noise, speech
from workbench import engine
from workbench.audio.track import ArrayTrack, StoredTrack
from workbench.measures import artifacts
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe
from workbench.project import inner, survey
from workbench.project.inner import InnerBlock
from workbench.project.layers import LAYERS
from workbench.project.pane import FilePane, MethodPane
from workbench.project.recording import Recording

RATE, NOISE = 16000, 0.02
NOISE_DB = 10 * np.log10(NOISE**2 * 6 / 512)  # of white noise through 512 samples of a Hann window


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """Noise alone on the left, and speech in noise on the right, which is the channel in view."""
    monkeypatch.setattr(engine, "BLOCK_S", 1.0)
    soundfile.write(tmp_path / "a.wav", np.c_[noise(4, seed=1), speech(4) + noise(4)], RATE, "FLOAT")
    recording = Recording(tmp_path / "a.wav")
    list(recording.decode())
    recording.decoded, recording.view.channel = True, 1
    return recording


def method_pane(recording, spec):
    recipe = Recipe.parse(spec)
    return MethodPane(recipe, recording.finish(recipe))


def file_pane(recording, samples):
    return FilePane("imported", recording.path, ArrayTrack(np.c_[samples, samples].astype(np.float32), RATE))


def columns(recording, pane, layer, pooled=1):
    picture = LAYERS[layer].picture(recording, pane, 32.0)
    step = picture.finest_step * pooled
    return picture.columns(0, -(-recording.track.frames // step), step)


@pytest.mark.parametrize("method", METHODS)
def test_a_method_has_the_values_that_its_row_names_and_they_draw(recording, method):
    pane = method_pane(recording, method)
    piece = pane.result.run.process(pane.result.run.spans[0], inspect=True, channel=0)
    known = {name for each in METHODS.values() for name in each.inner}
    assert set(METHODS[method].inner) == known & {*piece.maps[0], *piece.traces[0]}
    for name, layer in LAYERS.items():
        if name != "difference" and layer.offered(recording, pane):
            assert np.isfinite(columns(recording, pane, name)).all(), name


@pytest.mark.parametrize("spec", ["m-sd", "m-sd:max_reduction_db=6,overlap=0.75", "em"])
def test_the_gain_and_the_phase_change_are_those_that_made_the_sound(recording, spec):
    pane = method_pane(recording, spec)
    framing, response = pane.result.run.framing, 10 ** (columns(recording, pane, "gain") / 20)
    response = response * np.exp(1j * np.radians(columns(recording, pane, "phase")))
    spectra = framing.analyse(recording.track.read()[:, 1].copy())
    spectra[: len(response)] *= response
    remade, heard = framing.synthesise(spectra, 4 * RATE), pane.track.read()[:, 1]
    assert np.std((remade - heard)[:-1000]) < 0.02 * np.std(heard)  # two blocks' frames meet at each cut


@pytest.mark.parametrize("spec", ["m-spu", "m-spu:frame_ms=64,window=hamming,padding=2"])
def test_the_noise_estimate_lies_at_the_level_that_the_panes_show(recording, spec):
    recording.view.channel = 0
    pane = method_pane(recording, f"{spec}{',' if ':' in spec else ':'}noise=0:4")
    shown = 10 * np.log10(np.mean(10 ** (columns(recording, recording.noisy, "result") / 10)))
    assert [shown, np.median(columns(recording, pane, "noise"))] == pytest.approx([NOISE_DB] * 2, abs=0.3)
    assert np.mean(10 ** (columns(recording, pane, "posterior_snr") / 10)) == pytest.approx(1, abs=0.03)


def test_the_mean_spectrum_and_the_envelopes_are_on_the_panes_scale(recording):
    m_sd, em = method_pane(recording, "m-sd:noise=0.32:0.48"), method_pane(recording, "em:iterations=3")
    loudest = columns(recording, recording.noisy, "result").max()
    assert columns(recording, m_sd, "mean").max() == pytest.approx(loudest, abs=2.5)
    assert columns(recording, em, "speech_ar").max() == pytest.approx(loudest, abs=6)
    band = em.result.run.framing.bins_below(4000)
    assert np.median(columns(recording, em, "noise_ar")[:, :band]) == pytest.approx(NOISE_DB, abs=3)
    iterations = columns(recording, em, "iterations")
    assert np.median(iterations[:, :band]) == 3 and not iterations[:, band:].any()


@pytest.mark.parametrize(("layer", "pool"), [("presence", np.mean), ("mean", np.max)])
def test_zoomed_out_columns_pool_their_frames_across_the_cuts(recording, layer, pool):
    pane = method_pane(recording, "m-sd")
    frames, pooled = columns(recording, pane, layer), columns(recording, pane, layer, pooled=16)
    expected = [pool(frames[max(0, 16 * c - 8) : 16 * c + 8], axis=0) for c in range(len(pooled))]
    np.testing.assert_allclose(pooled, expected, atol=1e-5)


def test_memory_is_bounded_and_what_was_asked_for_stays(recording, monkeypatch):
    monkeypatch.setattr(inner, "KEPT_BYTES", 200_000)
    result = method_pane(recording, "m-sd").result
    blocks = [InnerBlock(result, 1, index) for index in range(4)]
    for block in blocks:
        block.compute(["noise"])
        assert inner.kept_bytes() <= 200_000
    assert [bool(each.kept(["noise"])) for each in (blocks[0], *blocks[2:])] == [False, True, True]


@pytest.mark.parametrize(("method", "trace"), [("m-sd", "harmonics"), ("em", "speech_ar")])
def test_a_long_recordings_traces_are_the_same_from_disk(recording, monkeypatch, method, trace):
    in_memory = method_pane(recording, method).result
    monkeypatch.setattr("workbench.project.result.MOST_BLOCKS_IN_MEMORY", 2)
    on_disk = method_pane(recording, method).result
    assert not on_disk.pieces[1].traces[1][trace].flags.writeable
    for times in (in_memory.frame_times(0, 4, most) for most in (None, 50, 10)):
        np.testing.assert_array_equal(on_disk.trace(trace, 1, times), in_memory.trace(trace, 1, times))


@pytest.mark.parametrize("trace", ["pitch", "harmonics"])
def test_the_thinned_rows_are_those_of_the_whole_trace_and_unknown_outside_it(recording, trace):
    result = method_pane(recording, "m-sd").result
    times = np.arange(-64, 400) * result.run.framing.hop_s
    few = result.trace(trace, 1, times[::16])
    np.testing.assert_array_equal(few, result.trace(trace, 1, times)[::16])
    assert np.isnan(few[[0, -1]]).all() and np.isfinite(few).any()


def test_a_difference_is_exact_where_it_is_heard_and_zero_where_it_is_not(recording):
    tone = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(4 * RATE) / RATE)
    pane = file_pane(recording, tone + noise(4, level=1e-4))
    pane.other = file_pane(recording, tone / 2 + noise(4, level=1e-7, seed=2))
    difference = columns(recording, pane, "difference", pooled=16)[2:-2]
    np.testing.assert_allclose(difference[:, 64], 6.02, atol=0.02)
    assert not difference[:, 100:].any()


def test_the_gain_of_another_tool_is_measured(recording):
    pane = file_pane(recording, recording.track.read()[:, 1] / 10)
    assert np.median(columns(recording, pane, "gain", pooled=16)) == pytest.approx(-20, abs=0.01)


def test_a_survey_follows_the_sound_as_it_grows_and_loses_nothing_at_its_cuts(recording, monkeypatch):
    monkeypatch.setattr(survey, "BLOCK_S", 0.912)
    times = [0.4, 0.896, 0.912, 1.4, 1.84, 3.9]
    samples = speech(4) + noise(4) / 10
    samples += sum(burst(each, 4200 + 700 * (i % 4), RATE, total_s=4) for i, each in enumerate(times))
    pane = FilePane("imported", recording.path, StoredTrack(RATE, 2, 4 * RATE))
    pane.loaded.write(0, np.c_[samples, samples][: 2 * RATE])
    growing = survey.Survey.of(recording, pane)
    assert len(list(growing.scan())) == 2 and not growing.finished
    pane.loaded.write(2 * RATE, np.c_[samples, samples][2 * RATE :])
    list(survey.Survey.of(recording, pane).scan(focus=lambda: 3 * RATE))
    assert growing.finished and set(growing.spots["kind"]) == {artifacts.MUSICAL}
    np.testing.assert_allclose(growing.spots["seconds"], times, atol=0.016)
