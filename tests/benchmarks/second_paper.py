"""Kuropatwinski and Kleijn (2014), reproduced on NOIZEUS: python -m tests.benchmarks.second_paper CORPUS"""

import sys
import time
from pathlib import Path

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view

import workbench
from tests import kalman
from tests.benchmarks.peers import markdown
from workbench.dsp import ar_em
from workbench.dsp.framing import power
from workbench.dsp.jit import kernel
from workbench.measures import frames
from workbench.measures.scoring import score
from workbench.methods import em
from workbench.methods.base import Block

RATE, PLAIN = 8000, 100
FRAMING = em.PAPER.framing(RATE)
# SDn of A2 and of optimized EM, then SDu of both.
TABLE_1 = {
    ("babble", 5): (5.0, 4.8, 6.8, 6.4),
    ("babble", 10): (3.7, 3.4, 5.0, 4.4),
    ("babble", 15): (2.6, 2.3, 3.4, 2.8),
    ("car", 5): (4.3, 4.2, 6.7, 6.4),
    ("car", 10): (3.6, 3.3, 5.0, 4.4),
    ("car", 15): (2.7, 2.3, 3.4, 2.8),
    ("street", 5): (4.9, 4.7, 7.0, 6.8),
    ("street", 10): (4.0, 3.8, 5.5, 5.0),
    ("street", 15): (3.2, 2.9, 4.4, 3.7),
}
MEASURES = ("IS", "LLR", "SNR", "segSNR", "PESQ", "Csig", "Cbak", "Covl")
TABLE_2 = {
    ("street", "A1"): (1.12, 0.64, 8.5, 0.2, 2.2, 3.1, 2.3, 2.6),
    ("street", "A2"): (1.54, 0.79, 9.0, 1.2, 2.3, 2.8, 2.2, 2.4),
    ("street", "EM"): (1.45, 1.00, 8.7, 1.2, 2.0, 2.4, 2.1, 2.1),
    ("car", "A1"): (1.10, 0.58, 9.8, 1.1, 2.3, 3.2, 2.4, 2.7),
    ("car", "A2"): (1.52, 0.69, 10.2, 2.0, 2.4, 3.0, 2.4, 2.6),
    ("car", "EM"): (1.50, 0.90, 9.5, 1.8, 2.1, 2.6, 2.3, 2.2),
}
SPECS = {"A1": "a1", "A2": "a2", "EM": f"em:iterations={PLAIN}"}
PROBES = ("a1:beta=0.05", "a2:xi_min_db=-40", "em:iterations=0", "em:iterations=10", "em:iterations=30")


def sentences(corpus, noise, snr_db):
    for path in sorted((corpus / "noizeus" / "noisy" / f"{noise}_{snr_db}dB").iterdir()):
        yield [
            soundfile.read(each, dtype="float32")[0] for each in (corpus / "noizeus/clean" / path.name, path)
        ]


def enhanced(noisy, spec):
    return workbench.enhance(noisy, RATE, spec, preset="paper").audio


def inspected(noisy, iterations):
    return em.enhance(Block(noisy, FRAMING, inspect=True), em.PAPER.changed(iterations=iterations))


def distortions(clean, noisy):
    """(A2, EM's start, optimized EM; SDn, SDu; active frames)."""
    traces = [inspected(noisy, iterations).traces for iterations in (0, None)]
    models = [frames.ar_models(enhanced(noisy, "a2"), FRAMING, em.PAPER.p)]
    models += [(each["speech_ar"], each["speech_variance"]) for each in traces]
    truth = frames.ar_models(clean, FRAMING, em.PAPER.p)
    values = np.array([frames.spectral_distortion(truth, each) for each in models])
    return values[..., frames.active_frames(clean, FRAMING)]


def table_1(corpus):
    rows, medians = [], []
    for (noise, snr_db), printed in TABLE_1.items():
        values = np.concatenate([distortions(*pair) for pair in sentences(corpus, noise, snr_db)], axis=-1)
        medians.append(np.median(values, axis=-1))
        rows.append([f"{noise}, {snr_db} dB"])
        for (a2, start, ours), (their_a2, theirs) in zip(
            medians[-1].T, (printed[:2], printed[2:]), strict=True
        ):
            rows[-1] += [f"{a2:.2f} ({their_a2})", f"{start:.2f}", f"{ours:.2f} ({theirs})"]
    header = [f"{measure}: {name}" for measure in ("SDn", "SDu") for name in ("A2", "EM's start", "EM")]
    a2, start, ours = np.transpose(medians, (1, 0, 2))
    wins, helped = (a2 > ours).sum(axis=0), (start > ours).sum(axis=0)
    lead, by_iterating = (a2 - ours).mean(axis=0), (start - ours).mean(axis=0)
    their_lead = -np.diff(np.mean([*TABLE_1.values()], axis=0))[::2]
    schedule = ", ".join(f"{count} from {edge} dB" for edge, count in em.SCHEDULE.items())
    return f"""### Table 1: spectral distortion

Medians in dB over the active frames of all sentences, with the paper's figure in brackets. EM's envelope is
its speech model, and A2's is LPC of its output on the same frames. "EM's start" is EM before any iteration.

{markdown(["Noise", *header], rows)}

Optimized EM is below A2 in **{wins[0]} of {len(rows)}** conditions for SDn, and in
**{wins[1]} of {len(rows)}** for SDu. Its mean lead is {lead[0]:.2f} dB and {lead[1]:.2f} dB; the paper's is
{their_lead[0]:.2f} dB and {their_lead[1]:.2f} dB.

The paper credits that lead to the iterations. Here they change SDn by {-by_iterating[0]:+.2f} dB (lower in
{helped[0]} of the conditions) and SDu by {-by_iterating[1]:+.2f} dB (lower in {helped[1]}). The rest is due
to the start, which the paper leaves open. Ours is the speech power that A2 expects, which is above the power
of A2's output wherever A2 is unsure.

The iteration counts were fitted on other speech and noise, by estimated frame SNR: {schedule},
and none below. The paper found 30 to 40 best at high SNR."""


def measured(corpus, noise, spec):
    outputs = [(clean, enhanced(noisy, spec)) for clean, noisy in sentences(corpus, noise, 5)]
    by_frame = [frames.frame_values(*pair, RATE) for pair in outputs]
    by_file = [score(*pair, RATE, ("snr", "pesq_raw", "csig", "cbak", "covl")) for pair in outputs]
    values = {
        key: np.nanmedian(np.concatenate([each[key] for each in by_frame]))
        for key in ("is", "llr", "seg_snr")
    }
    values |= {key: np.mean([each[key].value for each in by_file]) for key in by_file[0]}
    return [values[key] for key in ("is", "llr", "snr", "seg_snr", "pesq_raw", "csig", "cbak", "covl")]


def findings(table):
    """For each of the paper's statements, the noises in which a table bears it out."""
    tests = {
        "Plain EM has a lower PESQ than A2, its start": lambda a1, a2, em: em["PESQ"] < a2["PESQ"],
        "Plain EM has a lower PESQ than A1": lambda a1, a2, em: em["PESQ"] < a1["PESQ"],
        "Plain EM has the worst LLR": lambda a1, a2, em: em["LLR"] > max(a1["LLR"], a2["LLR"]),
        "Plain EM has the worst Covl": lambda a1, a2, em: em["Covl"] < min(a1["Covl"], a2["Covl"]),
        "Plain EM has a better IS than A2": lambda a1, a2, em: em["IS"] < a2["IS"],
        "A2 has a higher PESQ than A1": lambda a1, a2, em: a2["PESQ"] > a1["PESQ"],
        "A2 has a lower Covl than A1": lambda a1, a2, em: a2["Covl"] < a1["Covl"],
    }
    by_noise = {
        noise: [dict(zip(MEASURES, table[noise, name], strict=True)) for name in SPECS] for noise, _ in table
    }
    return {text: [noise for noise, rows in by_noise.items() if test(*rows)] for text, test in tests.items()}


def table_2(corpus):
    ours = {(noise, name): measured(corpus, noise, SPECS[name]) for noise, name in TABLE_2}
    rows = [
        [*key, *(f"{value:.2f} ({printed})" for value, printed in zip(ours[key], TABLE_2[key], strict=True))]
        for key in TABLE_2
    ]
    probes = [[f"`{spec}`", *(f"{value:.2f}" for value in measured(corpus, "car", spec))] for spec in PROBES]
    verdicts = [[text, ", ".join(noises) or "neither"] for text, noises in findings(ours).items()]
    return f"""### Table 2: plain EM at 5 dB

EM has {PLAIN} iterations in every frame. IS, LLR and segSNR are medians over all frames, the others are means
over the sentences, and PESQ is raw. The paper's figure is in brackets.

{markdown(["Noise", "Method", *MEASURES], rows)}

{markdown(["In the paper's table, in both noises", "Here, in"], verdicts)}

The paper gives no settings for A1 or A2, so both are reconstructions. The rows below, in car noise, show how
far the composite scores hang on the two floors that it leaves open, and how EM's scores move with the
iterations, while its likelihood rises. Why the paper's plain EM keeps so much more of its SNR is not known.

{markdown(["Method", *MEASURES], probes)}"""


@kernel
def fast_e_step(heard, speech_models, noise_models, speech_cos, noise_cos):
    """The steps of `ar_em`'s loop that stand for `kalman.moments`: from the models to both sets of lags."""
    speech = ar_em.inverse_envelopes(speech_models, speech_cos)
    noise, gain = ar_em.inverse_envelopes(noise_models, noise_cos), np.empty_like(heard[0])
    for m in range(len(heard)):
        ar_em.expect(heard[m], speech[m], noise[m], gain)
    return ar_em.to_lags(speech, speech_cos), ar_em.to_lags(noise, noise_cos)


def cpu_s(function, repeats):
    function()
    times = []
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            function()
        times.append((time.process_time() - start) / repeats)
    return min(times)


def e_steps(corpus, count=64, iterations=10):
    _, noisy = next(sentences(corpus, "car", 5))
    maps = inspected(noisy, 0).maps
    rows = np.linspace(1, len(maps["noisy"]) - 3, count).astype(int)
    cuts = sliding_window_view(noisy.astype(float), FRAMING.length)[rows * FRAMING.hop - FRAMING.length // 2]
    windowed = cuts * FRAMING.window * np.sqrt(FRAMING.length)
    spectra = power(maps["noisy"])[rows], maps["start"][rows], maps["noise"][rows]
    start, *later = (
        ar_em.fit(*spectra, em.PAPER.p, em.PAPER.q, np.full(count, n)) for n in (0, 1, iterations)
    )
    inputs = list(zip(windowed, start.speech, start.noise, strict=True))

    arguments = (
        spectra[0],
        start.speech.T.copy(),
        start.noise.T.copy(),
        ar_em.cosines(em.PAPER.p, FRAMING.bins),
        ar_em.cosines(em.PAPER.q, FRAMING.bins),
    )
    fast = cpu_s(lambda: fast_e_step(*arguments), 300) / count
    slow = cpu_s(lambda: [kalman.moments(*each) for each in inputs], 1) / count
    differences = []
    for steps, found in zip((1, iterations), later, strict=True):
        exact = np.array([kalman.iterate(*each, steps)[0] for each in inputs])
        errors = np.mean(np.square(exact - found.speech)[:, 1:-1], axis=1)
        apart = frames.spectral_distortion(*((each[:, :-1], each[:, -1]) for each in (exact, found.speech)))[
            1
        ]
        differences.append(
            [str(steps), f"{np.median(errors):.1e}", f"{errors.mean():.1e}", f"{np.median(apart):.2f}"]
        )
    header = [
        "Iterations",
        "Squared error, median frame",
        "Squared error, mean",
        "SDu between them (dB), median",
    ]
    return f"""### The fast E-step against the Kalman smoother

Both are compiled and run in float64. They get the same {count} windowed frames of one sentence in car noise
at 5 dB, and the same first models. In CPU time a frame takes {fast * 1e6:.2f} µs and {slow * 1e6:.0f} µs: the
fast E-step is **{float(f"{slow / fast:.2g}"):.0f} times faster**. The paper claims at least 100 times.

The speech coefficients then differ as follows. The paper reports a mean squared error of about 1e-04.

{markdown(header, differences)}"""


def likelihoods(corpus):
    _, noisy = next(sentences(corpus, "car", 5))
    done = inspected(noisy, PLAIN)
    heard = power(done.maps["noisy"])
    histories = [em.history(done.traces, done.maps, m, FRAMING.bin_hz) for m in range(len(heard))]
    exact = [np.diff(each.log_likelihood).min() < -1e-9 for each in histories]
    totals = [each.speech + each.noise for each in histories]
    on_grid = [-np.trapezoid(np.log(total) + row / total) for total, row in zip(totals, heard, strict=True)]
    rough = [np.diff(each).min() < -1e-9 for each in on_grid]
    return f"""### The likelihood

Over {PLAIN} iterations on that sentence, the likelihood of equation (2) falls at some step in
**{sum(exact)} of {len(heard)}** frames. Its usual shorthand, −½·Σ(log S + |Y|²/S) over the DFT's bins, dips
in {sum(rough)} of them, because {FRAMING.size} bins miss part of a sharp resonance. Summed over the frames,
the shorthand falls at {np.sum(np.diff(np.sum(on_grid, axis=0)) < 0)} of the {PLAIN} steps."""


def section(corpus: Path, images: Path) -> str:
    """This paper's part of docs/reproduction.md. It has no images."""
    count = len(list(sentences(corpus, "car", 5)))
    opening = f"""## Fast EM (Kuropatwinski and Kleijn, 2014)

The `paper` presets, on {count} NOIZEUS sentences; the paper used all 30."""
    return "\n\n".join([opening, *(part(corpus) for part in (table_1, table_2, e_steps, likelihoods))]) + "\n"


if __name__ == "__main__":
    print(section(Path(sys.argv[1]), Path()))
