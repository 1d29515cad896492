import numpy as np
import pytest
import soundfile
from scipy.signal import welch

from tests.signals import decibels, noise, speech
from workbench.audio.track import ArrayTrack
from workbench.dsp.level import active_level_db
from workbench.errors import WorkbenchError
from workbench.measures.mix_settings import NOISES, MixSettings
from workbench.measures.mixing import harmonic_signal, mix, mix_at_each_snr

SPEECH = ArrayTrack(speech(), 16000)


def snr(mixture, lead=0):
    clean = mixture.clean.read(lead)
    return active_level_db(clean, mixture.clean.rate) - decibels(mixture.noisy.read(lead) - clean)


def band_db(track, low, high):
    hz, density = welch(track.read()[:, 0], track.rate, nperseg=2048)
    return 10 * np.log10(density[(hz >= low) & (hz < high)].sum())


@pytest.mark.parametrize("kind", NOISES)
@pytest.mark.parametrize("band", ["full", "telephone"])
def test_the_snr_is_by_the_active_level(kind, band):
    mixture = mix(SPEECH, MixSettings(kind, snr_db=-5, lead_in_s=0.5, band=band))
    assert snr(mixture, 8000) == pytest.approx(-5, abs=0.01)
    assert mixture.noisy.frames == mixture.clean.frames == SPEECH.frames + 8000
    assert not mixture.clean.read(0, 8000).any()
    assert decibels(mixture.noisy.read(0, 8000)) == pytest.approx(decibels(mixture.noise.read()), abs=1)


def test_the_reference_is_the_speech_and_a_seed_repeats():
    first, again, other = (mix(SPEECH, MixSettings(seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first.clean.read(), SPEECH.read())
    assert np.array_equal(first.noisy.read(), again.noisy.read())
    assert not np.allclose(first.noisy.read(), other.noisy.read())


def test_several_snrs_at_once_are_those_of_one_at_a_time():
    conditions = [MixSettings("pink", snr_db=snr_db, lead_in_s=0.5) for snr_db in (-25, 10)]
    for mixture, settings in zip(mix_at_each_snr(SPEECH, conditions), conditions, strict=True):
        assert np.array_equal(mixture.noisy.read(), mix(SPEECH, settings).noisy.read())


def test_the_noises_have_their_spectra():
    white, pink, shaped = (mix(SPEECH, MixSettings(kind)).noise for kind in NOISES)
    tilts = [band_db(each, 2000, 4000) - band_db(each, 500, 1000) for each in (white, pink, shaped, SPEECH)]
    assert tilts[:3] == pytest.approx([6, 0, tilts[3]], abs=1)


def test_the_telephone_band_has_no_delay():
    time = np.arange(20 * 16000) / 16000
    kept, cut = (
        np.sin(2 * np.pi * 1000 * time),
        np.sin(2 * np.pi * 100 * time) + np.sin(2 * np.pi * 5000 * time),
    )
    mixture = mix(ArrayTrack((0.1 * (kept + cut)).astype(np.float32), 16000), MixSettings(band="telephone"))
    assert np.abs(mixture.clean.read()[:, 0] - 0.1 * kept)[2000:-2000].max() < 1e-4
    assert band_db(mixture.noise, 3800, 8000) < band_db(mixture.noise, 300, 3400) - 60


def test_a_loud_mixture_is_turned_down_with_its_reference():
    mixture = mix(SPEECH, MixSettings(snr_db=-25))
    assert np.abs(mixture.noisy.read()).max() == pytest.approx(0.99)
    assert np.allclose(mixture.clean.read(), mixture.gain * SPEECH.read())
    assert snr(mixture) == pytest.approx(-25, abs=0.01)


@pytest.mark.parametrize(("seconds", "rate", "channels"), [(9, 44100, 2), (0.4, 8000, 1), (3, 16000, 3)])
def test_any_recording_gives_steady_noise(tmp_path, seconds, rate, channels):
    samples = np.stack([noise(seconds, rate, seed=seed) for seed in range(channels)], axis=1)
    soundfile.write(tmp_path / "noise.wav", samples, rate)
    stereo = ArrayTrack(np.stack([speech(), speech()], axis=1), 16000)
    mixture = mix(stereo, MixSettings(str(tmp_path / "noise.wav"), snr_db=10))
    assert (mixture.noisy.frames, mixture.noisy.channels) == (48000, 2)
    assert snr(mixture) == pytest.approx(10, abs=0.01)
    assert np.ptp([decibels(part) for part in np.split(mixture.noise.read(), 60)]) < 2.5
    assert len(mixture.warnings) == (2 if seconds < 3 else 0)


def test_silence_and_scraps_are_refused():
    silence = ArrayTrack(np.zeros(99000, np.float32), 16000)
    with pytest.raises(WorkbenchError, match="speech is silent"):
        mix(silence, MixSettings())
    with pytest.raises(WorkbenchError, match="hum is silent"):
        mix(SPEECH, MixSettings("hum"), silence)
    with pytest.raises(WorkbenchError, match="at least"):
        mix(SPEECH, MixSettings("hum"), ArrayTrack(noise(0.01), 16000))


def test_the_harmonic_signal_is_the_papers():
    signal = harmonic_signal()
    clean = signal.clean.read()[:, 0]
    assert signal.noisy.duration == pytest.approx(1.065)
    assert not clean[:2000].any()
    powers = 2 * np.abs(np.fft.rfft(clean[2000:6000]) / 4000) ** 2
    snrs = 10 * np.log10(powers[[90, 13 * 90, 22 * 90]]) - decibels(signal.noise.read())
    assert snrs == pytest.approx([10, -18.57, -40], abs=0.2)
    assert signal.pitch.at(np.array([0.1, 0.6])) == pytest.approx([np.nan, 180], nan_ok=True)
