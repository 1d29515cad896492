"""Figs. 7 to 9 of McCallum and Guillemin (2013), for `reproduce`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import scipy
from matplotlib.figure import Figure

import workbench
from tests.benchmarks.peers import markdown
from workbench.audio.reading import load
from workbench.engine import CORES
from workbench.measures import pesq
from workbench.measures.mix_settings import MixSettings
from workbench.measures.mixing import harmonic_signal, mix
from workbench.methods import m_sd, m_spu
from workbench.methods.base import OPENING_S, Block

RATE = 8000
NOISES = ("white", "factory", "babble")
SNRS = (-5, 0, 5, 10, 15)
DRAWS = 3
VARIANTS = {
    "Noisy": None,
    "M-LOG": "m-log",
    "W-SD": "w-sd:pitch=clean",
    "M-SPU": "m-spu",
    "M-SD-R": "m-sd:pitch=random",
    "M-SD-N": "m-sd",
    "M-SD-C": "m-sd:pitch=clean",
}
MALE = {*range(1, 11), *range(21, 26)}  # NOIZEUS's sentence numbers
FRAMING = m_spu.PAPER.framing(RATE)
F0, HARMONICS, ONSET_S, NOISE_RMS = 180, 22, 0.25, 0.03
SHOWN = 8  # the harmonic of Fig. 8


def sentences(corpus):
    return sorted((corpus / "noizeus" / "clean").glob("sp*"))


def condition_scores(corpus, noise, snr_db, variants=VARIANTS, draws=DRAWS, band="telephone"):
    """Raw PESQ of each variant, for each sentence, as a mean over the draws of noise."""
    file = corpus / "noisex" / f"{noise}.flac"
    recording, lead = load(file).track, round(OPENING_S * RATE)

    def scores(seed, path):
        settings = MixSettings(noise=str(file), snr_db=snr_db, lead_in_s=OPENING_S, band=band, seed=seed)
        mixture = mix(load(path).track, settings, recording)
        clean, noisy = mixture.clean.read()[:, 0], mixture.noisy.read()[:, 0]
        outputs = (
            workbench.enhance(noisy, RATE, spec, "paper", (0, OPENING_S), reference=clean).audio
            if spec
            else noisy
            for spec in map(VARIANTS.get, variants)
        )
        return [pesq.raw(pesq.piece_values(clean[lead:], each[lead:], RATE, False))[0] for each in outputs]

    paths = sentences(corpus) * draws
    with ThreadPoolExecutor(CORES) as pool:
        found = np.reshape(list(pool.map(scores, range(len(paths)), paths)), (draws, -1, len(variants)))
    return dict(zip(variants, found.mean(axis=0).T, strict=True))


def harmonic_spectra(seed):
    """Fig. 7's four spectrograms, as magnitudes. The methods know the noise's power and the pitch."""
    mixture = harmonic_signal(seed, NOISE_RMS)
    clean, noisy = mixture.clean.read()[:, 0], mixture.noisy.read()[:, 0]
    block = Block(noisy, FRAMING, noise=np.full(FRAMING.bins, NOISE_RMS**2, np.float32), pitch=mixture.pitch)
    sounds = {"Clean": clean, "Noisy": noisy}
    sounds |= {
        name: each.enhance(block, each.PAPER).audio for name, each in (("M-SPU", m_spu), ("M-SD", m_sd))
    }
    return {name: np.abs(FRAMING.analyse(samples))[:-2] for name, samples in sounds.items()}


def harmonic_amplitudes(draws=50):
    """The magnitude at each harmonic, (frames, harmonics), as a mean over the draws."""
    bins = np.round(F0 * np.arange(1, HARMONICS + 1) / FRAMING.bin_hz).astype(int)
    spectra = [harmonic_spectra(seed) for seed in range(draws)]
    return {name: np.mean([each[name][:, bins] for each in spectra], axis=0) for name in spectra[0]}


def kept_db(amplitudes, name):
    """Each harmonic's level over the clean one's, in the last half second."""
    steady = slice(-round(0.5 / FRAMING.hop_s), None)
    return 20 * np.log10(amplitudes[name][steady].mean(axis=0) / amplitudes["Clean"][steady].mean(axis=0))


def onset_ms(amplitudes, name):
    """How long after the clean one Fig. 8's harmonic reaches half of its true amplitude."""

    def crossing(curve):
        rising = np.maximum.accumulate(curve[:, SHOWN - 1])
        return np.interp(amplitudes["Clean"][-1, SHOWN - 1] / 2, rising, np.arange(len(rising)), right=np.inf)

    return 1000 * FRAMING.hop_s * (crossing(amplitudes[name]) - crossing(amplitudes["Clean"]))


def verdict(holds):
    return "Reproduced" if holds else "Not reproduced"


def interval(differences):
    """A mean of paired differences, with its 95 % interval over the sentences, which are the last axis."""
    each = np.reshape(differences, (-1, np.shape(differences)[-1])).mean(axis=0)
    return f"{each.mean():+.2f} ± {scipy.stats.sem(each) * scipy.stats.t.ppf(0.975, len(each) - 1):.2f}"


def plot_scores(means, path):
    figure = Figure((11, 6.4), layout="constrained")
    for index, (upper, lower) in enumerate(figure.subplots(2, 3, sharex=True, sharey="row").T):
        for order, (name, values) in enumerate(means.items()):
            style = {
                "color": f"C{(order - 1) % 10}" if order else "grey",
                "marker": "^<D*dos"[order],
                "label": name,
            }
            if name not in ("M-SD-R", "M-SD-C"):
                upper.plot(SNRS, values[index], **style)
            if name in ("M-SPU", "M-SD-R", "M-SD-C"):
                lower.plot(SNRS, values[index] - means["M-SD-N"][index], **style)
        upper.set(title=f"{NOISES[index].capitalize()} noise")
        lower.set(xlabel="SNR, dB", xticks=SNRS)
        lower.axhline(0, color="black", linewidth=0.8)
        for axes, label in ((upper, "Raw PESQ"), (lower, "Raw PESQ less M-SD-N's")):
            axes.grid(alpha=0.3)
            if not index:
                axes.set_ylabel(label)
                axes.legend()
    figure.savefig(path, dpi=90)


def plot_harmonics(amplitudes, path):
    figure, spectra = Figure((11, 6.4), layout="constrained"), harmonic_spectra(0)
    upper, lower = figure.subfigures(2)
    times = np.arange(len(spectra["Clean"])) * FRAMING.hop_s
    for axes, (name, values) in zip(upper.subplots(1, 4, sharey=True), spectra.items(), strict=True):
        levels = 20 * np.log10(values.T / NOISE_RMS + 1e-9)
        mesh = axes.pcolormesh(times, FRAMING.frequencies / 1000, levels, vmin=-25, vmax=30, cmap="magma")
        axes.set(title=name, xlabel="Time, s", ylabel="Frequency, kHz" if name == "Clean" else "")
    upper.colorbar(mesh, ax=upper.axes, label="dB over the noise", pad=0.01)
    levels, onset = lower.subplots(1, 2)
    for name, colour in zip(amplitudes, ("black", "grey", "C2", "C4"), strict=True):
        steady = 20 * np.log10(amplitudes[name][-33:].mean(axis=0) / NOISE_RMS)
        levels.plot(np.arange(1, HARMONICS + 1), steady, ".-", color=colour, label=name)
        onset.plot(times, amplitudes[name][:, SHOWN - 1] / NOISE_RMS, ".-", color=colour)
    levels.set(xlabel="Harmonic", ylabel="dB over the noise", xticks=range(2, HARMONICS + 1, 2))
    levels.legend()
    onset.set(xlabel="Time, s", ylabel=f"Harmonic {SHOWN} over the noise", xlim=(0.15, 0.7))
    figure.savefig(path, dpi=90)


def figure_9(corpus, images):
    found = [[condition_scores(corpus, noise, snr) for snr in SNRS] for noise in NOISES]
    scores = {name: np.array([[each[name] for each in row] for row in found]) for name in VARIANTS}
    means = {name: values.mean(axis=2) for name, values in scores.items()}
    plot_scores(means, images / "first-paper-fig-9.png")
    male = np.array([int(path.stem[2:]) in MALE for path in sentences(corpus)])
    leads = {name: values - scores["M-SPU"] for name, values in scores.items()}
    lead = {name: values.mean(axis=2) for name, values in leads.items()}
    white, by_sex = lead["M-SD-C"][0, :3], leads["M-SD-C"][0, :3]
    claims = [
        (
            "M-SD-C leads M-SPU by 0.13 to 0.16 in white noise from −5 to 5 dB",
            ", ".join(map(interval, by_sex)),
            verdict(white.min() >= 0.125)
            + (", and larger" if white.max() >= 0.165 and white.min() >= 0.125 else ""),
        ),
        (
            "That lead is larger for male speakers",
            f"male {interval(by_sex[:, male])}, female {interval(by_sex[:, ~male])}",
            verdict(by_sex[:, male].mean() > by_sex[:, ~male].mean()),
        ),
        (
            "M-SD-N leads M-SPU in every condition",
            f"in {np.sum(lead['M-SD-N'] > 0)} of {len(NOISES) * len(SNRS)}; {interval(leads['M-SD-N'])} overall",
            verdict((lead["M-SD-N"] > 0).all()),
        ),
        (
            "M-SD-R is about level with M-SPU",
            f"{lead['M-SD-R'].min():+.2f} to {lead['M-SD-R'].max():+.2f}; {interval(leads['M-SD-R'])} overall",
            verdict(np.abs(lead["M-SD-R"]).max() < 0.055),
        ),
        (
            "A better pitch gives a better result",
            f"M-SD-C less M-SD-N is {interval(scores['M-SD-C'] - scores['M-SD-N'])}",
            verdict(lead["M-SD-C"].mean() > lead["M-SD-N"].mean() > lead["M-SD-R"].mean()),
        ),
        *(
            (
                f"M-SD-N leads {name}",
                f"in {np.sum(means['M-SD-N'] > means[name])} of {len(NOISES) * len(SNRS)}; "
                f"{interval(scores['M-SD-N'] - scores[name])} overall",
                verdict(means["M-SD-N"].mean() > means[name].mean()),
            )
            for name in ("M-LOG", "W-SD")
        ),
    ]
    rows = [
        [
            f"{noise}, {snr} dB".replace("-", "−"),
            *(f"{values[i, j]:.2f}" for values in means.values()),
            *(f"{leads['M-SD-C'][i, j, group].mean():+.2f}" for group in (male, ~male)),
        ]
        for i, noise in enumerate(NOISES)
        for j, snr in enumerate(SNRS)
    ]
    return f"""### Fig. 9: PESQ in three noises

The paper scores 300 TIMIT sentences. Here, {len(male)} NOIZEUS sentences ({male.sum()} male) are each mixed with {DRAWS} stretches of
NOISEX-92 noise, in the telephone band and by the P.56 level, after 495 ms of noise alone that are not scored. Every method
has its `paper` preset, and W-SD the clean pitch. Scores are raw P.862; ± is the 95 % interval over the sentences.

{markdown(["The paper", "Here", "Result"], claims)}

![PESQ by noise and SNR](images/first-paper-fig-9.png)

{markdown(["Noise", *VARIANTS, "M-SD-C less M-SPU, male", "female"], rows)}"""


def figures_7_and_8(images):
    amplitudes = harmonic_amplitudes()
    plot_harmonics(amplitudes, images / "first-paper-figs-7-8.png")
    kept = {name: kept_db(amplitudes, name) for name in ("M-SPU", "M-SD")}
    last = {name: int(np.argmax(levels < -10)) for name, levels in kept.items()}
    late = {name: onset_ms(amplitudes, name) for name in kept}

    def both(values, form):
        return ", ".join(f"{name} {form.format(value)}" for name, value in values.items()).replace(" -", " −")

    claims = [
        (
            "M-SD keeps weaker harmonics than M-SPU",
            "last one within 10 dB of its true level: " + both(last, "no. {}"),
            verdict(last["M-SD"] > last["M-SPU"]),
        ),
        (
            "It keeps more of the harmonic at 2340 Hz",
            "level over the true one: "
            + both({name: levels[12] for name, levels in kept.items()}, "{:.1f} dB"),
            verdict(kept["M-SD"][12] > kept["M-SPU"][12]),
        ),
        (
            f"It finds the onset of harmonic {SHOWN} sooner",
            "delay to half the true amplitude: " + both(late, "{:.0f} ms"),
            verdict(late["M-SD"] < late["M-SPU"]),
        ),
    ]
    return f"""### Figs. 7 and 8: weak harmonics and their onset

{HARMONICS} harmonics of {F0} Hz start after {ONSET_S} s in white noise, at SNRs that fall evenly from 10 to −40 dB. Both methods know
the noise's power, and M-SD the pitch. The spectrograms show one draw of noise; the curves and figures are means over 50.

{markdown(["The paper", "Here", "Result"], claims)}

![The harmonic signal, its levels and one onset](images/first-paper-figs-7-8.png)"""


def section(corpus: Path, images: Path) -> str:
    images.mkdir(parents=True, exist_ok=True)
    return "\n\n".join(
        ["## McCallum and Guillemin (2013)", figure_9(corpus, images), figures_7_and_8(images)]
    )
