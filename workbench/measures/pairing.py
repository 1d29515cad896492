"""Which clean, noisy and processed files belong together, judged by their names alone."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.errors import WorkbenchError

_NUMBER = r"[-+]?\d+(?:\.\d+)?"


@dataclass(frozen=True)
class Folder:
    path: Path
    files: Sequence[Path]  # at any depth below `path`


@dataclass(frozen=True)
class Trial:
    name: str  # the noisy file's, below its folder
    condition: str
    noisy: Path
    clean: Path
    processed: dict[str, Path] = field(default_factory=dict)  # by the other tool's name


@dataclass(frozen=True)
class Pairing:
    trials: list[Trial]
    problems: list[str]  # files that cannot be scored, and outputs that are missing
    unused: list[Path]  # clean files without a noisy version


@dataclass(frozen=True)
class _Match:
    partner: Path
    folders: tuple[str, ...]  # the file's own, less those that it shares with its partner
    ending: str  # what its name has beyond its partner's


def pair(clean: Folder, noisy: Folder, tools: Mapping[str, Folder]) -> Pairing:
    """A file's partner has its name, or the start of it (sp01 for sp01_car_sn5), in any format.

    Among several, the one in the same subfolders counts."""
    matches, strays = _match(noisy, clean, "clean")
    used = {each.partner for each in matches.values()}
    problems = [problem for path, problem in strays.items() if path not in used]  # both may share a folder
    trials = {
        path: Trial(path.relative_to(noisy.path).as_posix(), _condition(match), path, match.partner)
        for path, match in matches.items()
    }
    repeats = Counter((each.clean, each.condition) for each in trials.values())
    if any(count > 1 for count in repeats.values()):  # the folders say more than the names
        trials = {path: replace(each, condition=_spelled_out(matches[path])) for path, each in trials.items()}
    for tool, folder in tools.items():
        outputs, strays = _match(folder, Folder(noisy.path, list(trials)), "noisy")
        if trials and not outputs:
            raise WorkbenchError(f"No file of {tool} can be scored. {next(iter(strays.values()))}")
        problems += strays.values()
        for path, match in sorted(outputs.items(), key=lambda item: len(_spelled_out(item[1]))):
            if (kept := trials[match.partner].processed.setdefault(tool, path)) != path:
                problems.append(f"{path} was left out: {kept} is already the output for {match.partner}.")
        lacking = (each.noisy for each in trials.values() if tool not in each.processed)
        problems += [f"{path} has no partner in {folder.path}." for path in lacking]
    ordered = sorted(trials.values(), key=lambda each: (_natural(each.condition), each.name))
    return Pairing(
        ordered, problems, [path for path in clean.files if path not in used and path not in trials]
    )


def noise_and_snr(condition: str) -> tuple[str, float] | None:
    """("car", −5) for "car_-5dB", "car/-5 dB", "car_sn-5" and the like."""
    for form in (rf"(|.*?[-_/ ])snr?_?({_NUMBER})(?:db)?", rf"(.*?)({_NUMBER}) ?db"):
        if found := re.fullmatch(form, condition, re.IGNORECASE):
            return found[1].rstrip("-_/ "), float(found[2])
    return None


def condition_name(noise: str, snr_db: float) -> str:
    return f"{noise}_{snr_db:zg}dB".removeprefix("_")


def _match(folder: Folder, partners: Folder, kind: str) -> tuple[dict[Path, _Match], dict[Path, str]]:
    """Each file's partner, and for the rest a sentence that says why there is none."""
    by_stem = defaultdict(list)
    for path in partners.files:
        by_stem[folded(path.stem)].append(path)
    matches, strays = {}, {}
    for path in folder.files:
        stem, folders = path.stem, path.relative_to(folder.path).parts[:-1]
        for cut in [len(stem), *reversed([each.start() for each in re.finditer(r"[-_. ]", stem)])]:
            if candidates := [each for each in by_stem.get(folded(stem[:cut]), ()) if each != path]:
                break
        else:
            strays[path] = f"{path} has no {kind} partner in {partners.path}."
            continue
        shared = {each: _shared(folders, each.relative_to(partners.path).parts[:-1]) for each in candidates}
        most = max(map(len, shared.values()))
        best = [each for each in candidates if len(shared[each]) == most]
        if len(best) > 1:
            strays[path] = f"{path} has no single {kind} partner: both {best[0]} and {best[1]} fit its name."
        else:
            own = tuple(name for index, name in enumerate(folders) if index not in shared[best[0]])
            matches[path] = _Match(best[0], own, stem[cut + 1 :])
    return matches, strays


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> set[int]:
    """The places of our folders that are theirs too."""
    known = set(map(folded, theirs))
    return {index for index, name in enumerate(ours) if folded(name) in known}


def _condition(match: _Match) -> str:
    """NOIZEUS says it twice, as in car_5dB/5dB/sp01_car_sn5."""
    named = noise_and_snr(match.ending)
    return condition_name(*named) if named and named[0] else _spelled_out(match)


def _spelled_out(match: _Match) -> str:
    return "/".join(filter(None, (*match.folders, match.ending)))


def _natural(condition: str) -> tuple[str, float]:
    return noise_and_snr(condition) or (condition, 0.0)


def folded(name: str) -> str:
    """Many disks ignore case, and how an accent is encoded."""
    return unicodedata.normalize("NFC", name).casefold()
