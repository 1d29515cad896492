"""Figs. 7 to 9 of McCallum and Guillemin (2013), for `reproduce`."""

import warnings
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
DRAWS = 2
VARIANTS = {
    "Noisy": None,
    "M-LOG": "m-log",
    "W-SD": "w-sd:pitch=clean",
    "M-SPU": "m-spu",
    "M-SD-R": "m-sd:pitch=random",
    "M-SD-N": "m-sd",
    "M-SD-C": "m-sd:pitch=clean",
    "W-SD-N": "w-sd",  # not in the paper: it shows what W-SD owes to the clean pitch
}
MALE = [0, 1, 4]  # NOIZEUS's speakers, in order, each with five sentences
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
    with warnings.catch_warnings(), ThreadPoolExecutor(CORES) as pool:
        warnings.filterwarnings("ignore", "The opening")  # babble may pass for speech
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


def onset_ms(amplitudes, name, harmonic=SHOWN):
    """How long after the clean one a harmonic reaches half of its true amplitude."""

    half = amplitudes["Clean"][-1, harmonic - 1] / 2

    def crossing(curve):
        rising = np.maximum.accumulate(curve[:, harmonic - 1])
        return np.interp(half, rising, np.arange(len(rising)), right=np.inf)

    return 1000 * FRAMING.hop_s * (crossing(amplitudes[name]) - crossing(amplitudes["Clean"]))


def signed(value):
    return f"{value:+.2f}".replace("-", "−")


def verdict(holds):
    return "Reproduced" if holds else "Not reproduced"


def interval(differences):
    """A mean of paired differences, with its 95 % interval over the sentences, which are the last axis."""
    each = np.reshape(differences, (-1, np.shape(differences)[-1])).mean(axis=0)
    return f"{signed(each.mean())} ± {scipy.stats.sem(each) * scipy.stats.t.ppf(0.975, len(each) - 1):.2f}"


def plot_scores(means, path):
    figure = Figure((11, 6.4), layout="constrained")
    for index, (upper, lower) in enumerate(figure.subplots(2, 3, sharex=True, sharey="row").T):
        for order, (name, values) in enumerate(means.items()):
            style = {
                "color": f"C{(order - 1) % 10}" if order else "grey",
                "marker": "^<D*dosv"[order],
                "label": name,
            }
            if name not in ("M-SD-R", "M-SD-C", "W-SD-N"):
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


def claims_9(scores, male):
    """What the paper says, what is found here, and the verdict."""
    white = (scores["M-SD-C"] - scores["M-SPU"])[0, :3]
    leads, random = white.mean(axis=1).round(2), (scores["M-SD-R"] - scores["M-SPU"]).mean(axis=2)
    yield (
        "M-SD-C leads M-SPU by 0.13 to 0.16 in white noise from −5 to 5 dB",
        ", ".join(map(interval, white)),
        verdict(leads.min() >= 0.13) + (", in part with a larger lead" if leads.max() > 0.16 else ""),
    )
    yield (
        "That lead is larger for male speakers",
        f"male {interval(white[:, male])}, female {interval(white[:, ~male])}",
        verdict(white[:, male].mean() > white[:, ~male].mean()),
    )
    yield (
        "M-SD-R is about level with M-SPU",
        f"{signed(random.min())} to {signed(random.max())}",
        verdict(np.abs(random).max().round(2) <= 0.05),
    )
    for better, worse in (("M-SD-C", "M-SD-N"), *(("M-SD-N", each) for each in ("M-SPU", "M-LOG", "W-SD"))):
        lead = scores[better] - scores[worse]
        ahead = lead.mean(axis=2) > 0
        yield (
            f"{better} leads {worse}",
            f"{interval(lead)} overall; ahead in {ahead.sum()} of {ahead.size} conditions",
            verdict(lead.mean() > 0),
        )


def figure_9(corpus, images):
    found = [[condition_scores(corpus, noise, snr) for snr in SNRS] for noise in NOISES]
    scores = {name: np.array([[each[name] for each in row] for row in found]) for name in VARIANTS}
    means = {name: values.mean(axis=2) for name, values in scores.items()}
    plot_scores(means, images / "first-paper-fig-9.png")
    speakers = np.array([(int(path.stem[2:]) - 1) // 5 for path in sentences(corpus)])
    male, lead = np.isin(speakers, MALE), scores["M-SD-C"] - scores["M-SPU"]
    of_men, of_women = (
        ", ".join(signed(lead[0, :3][:, speakers == each].mean()) for each in np.unique(speakers[group]))
        for group in (male, ~male)
    )
    rows = [
        [
            f"{noise}, {snr} dB".replace("-", "−"),
            *(f"{values[i, j]:.2f}" for values in means.values()),
            *(signed(lead[i, j, group].mean()) for group in (male, ~male)),
        ]
        for i, noise in enumerate(NOISES)
        for j, snr in enumerate(SNRS)
    ]
    return f"""### Fig. 9: PESQ in three noises

The paper scores 300 TIMIT sentences. Here, {len(male)} NOIZEUS sentences are each mixed with {DRAWS} cuts
of NOISEX-92 noise, in the telephone band and by the P.56 level, after 495 ms of noise alone that are not
scored. Every method has its `paper` preset. Scores are raw P.862, and ± is the 95 % interval over sentences.

{markdown(["The paper", "Here", "Result"], claims_9(scores, male))}

- **W-SD** is a reconstruction, and is given the clean pitch, as in the paper. On equal terms, M-SD less W-SD
  is {interval(scores["M-SD-C"] - scores["W-SD"])} with the clean pitch for both,
  and {interval(scores["M-SD-N"] - scores["W-SD-N"])} with the noisy pitch for both (W-SD-N).
- **The sexes** are {len(set(speakers))} speakers here and 100 in the paper; why the results differ
  is not known. The lead is {of_men} for the men and {of_women} for the women.

![PESQ by noise and SNR](images/first-paper-fig-9.png)

{markdown(["Noise", *VARIANTS, "M-SD-C less M-SPU, male", "female"], rows)}"""


def figures_7_and_8(images):
    amplitudes = harmonic_amplitudes()
    plot_harmonics(amplitudes, images / "first-paper-figs-7-8.png")
    kept = {name: kept_db(amplitudes, name) for name in ("M-SPU", "M-SD")}
    last = {name: int(np.argmax(levels < -10)) for name, levels in kept.items()}
    at_2340 = {name: levels[12] for name, levels in kept.items()}
    late, weaker = ({name: onset_ms(amplitudes, name, each) for name in kept} for each in (SHOWN, SHOWN + 1))

    def both(values, form):
        return ", ".join(f"{name} {form.format(value).replace('-', '−')}" for name, value in values.items())

    claims = [
        (
            "M-SD keeps weaker harmonics than M-SPU",
            f"last one within 10 dB of its true level: {both(last, 'no. {}')}",
            verdict(last["M-SD"] > last["M-SPU"]),
        ),
        (
            "It keeps more of the harmonic at 2340 Hz",
            f"level over the true one: {both(at_2340, '{:.1f} dB')}",
            verdict(at_2340["M-SD"] > at_2340["M-SPU"]),
        ),
        (
            f"It finds the onset of harmonic {SHOWN} sooner",
            f"delay to half the true amplitude: {both(late, '{:.0f} ms')}; "
            f"for the next harmonic, {both(weaker, '{:.0f} ms')}",
            verdict(late["M-SD"] < late["M-SPU"]),
        ),
    ]
    return f"""### Figs. 7 and 8: weak harmonics and their onset

{HARMONICS} harmonics of {F0} Hz start after {ONSET_S} s in white noise, at SNRs that fall evenly from 10 to
−40 dB. Both methods know the noise's power, and M-SD the pitch. The spectrograms show one draw of noise; the
curves and figures are means over 50.

{markdown(["The paper", "Here", "Result"], claims)}

![The harmonic signal, its levels and one onset](images/first-paper-figs-7-8.png)"""


def section(corpus: Path, images: Path) -> str:
    images.mkdir(parents=True, exist_ok=True)
    return "\n\n".join(
        ["## M-SD (McCallum and Guillemin, 2013)", figure_9(corpus, images), figures_7_and_8(images)]
    )
