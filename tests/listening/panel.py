"""Made-up tests, and listeners who answer them by rule."""

from pathlib import Path

from tests.signals import noise, speech
from workbench.audio.track import ArrayTrack
from workbench.listening.kinds import MUSHRA, SCALES
from workbench.listening.plan import LOW_ANCHOR, MID_ANCHOR, REFERENCE, Design, Item, Plan
from workbench.listening.rendering import Material, render
from workbench.listening.sitting import Answer, new_sitting

NOISE_LEVELS = {"Noisy": 0.02, "Fair": 0.006, "Good": 0.002, REFERENCE: 0.0}


def material(name="talk", seconds=1.0, rate=16000, f0=120.0):
    clean, hiss = speech(seconds, rate, f0), noise(seconds, rate, 1.0)
    versions = {name: ArrayTrack(clean + level * hiss, rate) for name, level in NOISE_LEVELS.items()}
    return Material(name, versions["Noisy"], versions)


def rendered(folder, kind, conditions=("Noisy", "Good"), recordings=3, **design):
    materials = [material(f"talk {index}", f0=110.0 + 20 * index) for index in range(recordings)]
    return render(folder / "test", Design("Test", kind, conditions, **design), materials, seed=1)


def on_paper(kind, conditions=("One", "Two"), recordings=8, seed=0, folder=Path("nowhere")):
    """A plan without stimuli."""
    controls = (REFERENCE, LOW_ANCHOR, MID_ANCHOR) if kind == MUSHRA else ()
    items = tuple(Item(f"talk {index}", 32000, {}) for index in range(recordings))
    return Plan(folder, "test", seed, Design("Test", kind, tuple(conditions), controls), 16000, items)


def sit(plan, listener, respond, identity=None, comment=""):
    """A finished sitting, in memory only; `respond(trial)` gives the values."""
    sitting = new_sitting(plan, listener, identity or listener)
    sitting.answers = [Answer(tuple(respond(trial)), 5.0, comment) for trial in sitting.trials]
    return sitting


def guesser(random):
    """In MUSHRA it knows the controls, or screening would spare the tests their work."""
    known = {REFERENCE: 100, LOW_ANCHOR: 20, MID_ANCHOR: 60}

    def respond(trial):
        scale = SCALES[trial.scale]
        names = trial.stimuli[: trial.value_count]
        return [known.get(name, random.randint(scale.low, scale.high)) for name in names]

    return respond


def judge(merits, random, spread=0.08):
    """It hears each condition's merit, from 0 to 1, through some noise."""

    def respond(trial):
        scale = SCALES[trial.scale]
        heard = [merits.get(name, 0.3) + random.gauss(0, spread) for name in trial.stimuli]
        if trial.scale == "ABX":
            return [int(abs(heard[2] - heard[1]) < abs(heard[2] - heard[0]))]
        if trial.scale == "CCR":
            return [max(-3, min(3, round(5 * (heard[1] - heard[0]))))]
        shares = [
            1 if name == REFERENCE else max(0, min(1, each))
            for name, each in zip(trial.stimuli, heard, strict=True)
        ]
        return [round(scale.low + share * (scale.high - scale.low)) for share in shares]

    return respond
