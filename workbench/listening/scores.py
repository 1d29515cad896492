"""Objective scores of the very stimuli that were rated."""

from collections.abc import Callable

import numpy as np

from workbench.listening.plan import REFERENCE, Plan
from workbench.measures.scoring import score_tracks

NAMES = ("pesq", "stoi", "si_sdr")  # those that matching the levels does not change

Objective = dict[str, dict[str, float]]  # by measure, then by condition


def objective_scores(plan: Plan, progress: Callable[[float], None] = lambda share: None) -> Objective:
    """Means over the recordings that have a reference. A measure that none of them allows is left out."""
    conditions = [name for name in plan.design.rated if name != REFERENCE]
    rows: dict[str, list[list[float]]] = {}
    for index, item in enumerate(plan.items):
        progress(index / len(plan.items))
        if REFERENCE in item.files:
            tracks = [plan.stimulus(index, name) for name in conditions]
            scores = score_tracks(plan.stimulus(index, REFERENCE), tracks, NAMES)
            for name in NAMES:
                values = [each[name].value for each in scores]
                if not np.isnan(values).any():  # or the conditions' means would be over different recordings
                    rows.setdefault(name, []).append(values)
    return {
        name: dict(zip(conditions, np.mean(rows[name], axis=0).tolist(), strict=True))
        for name in NAMES
        if name in rows
    }
