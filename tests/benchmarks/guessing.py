"""How often listeners who only guess get any finding: python -m tests.benchmarks.guessing [RUNS]"""

import sys
from random import Random

from tests.listening.panel import guesser, on_paper, sit
from workbench.listening.kinds import KINDS
from workbench.listening.results import Results

CASES = [(1, 3, 2), (1, 8, 2), (1, 8, 4), (8, 3, 2)]  # listeners, recordings, conditions


def false_share(kind, listeners, recordings, conditions, runs):
    found = 0
    for seed in range(runs):
        plan, respond = on_paper(kind, "ABCD"[:conditions], recordings, seed), guesser(Random(seed))
        results = Results(plan, [sit(plan, str(number), respond) for number in range(listeners)])
        found += any(each.significant for each in results.comparisons)
    return found / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 3000
    print("| Listeners | Recordings | Conditions |", *(f"{kind.name} |" for kind in KINDS.values()))
    for case in CASES:
        shares = [f"{100 * false_share(kind, *case, runs):.1f} %" for kind in KINDS]
        print("|", *(f"{cell} |" for cell in (*case, *shares)), flush=True)
