"""Which files an order means, and where the output of each goes."""

# ruff: noqa: PTH112, PTH113 (unlike Path's, these tests of os.path never raise)
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.audio.reading import SUFFIXES
from workbench.audio.writing import format_of
from workbench.batch.job import Job
from workbench.batch.order import EXPORTS, Order
from workbench.errors import UsageError, WorkbenchError
from workbench.measures.pairing import Folder, folded, pair
from workbench.methods import METHODS


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    folder: Path | None  # the output folder; None if the output is one named file


def plan(order: Order) -> Plan:
    """No target is an input or the target of another job."""
    _check(order)
    first, output = order.inputs[0], order.output
    single = len(order.inputs) == 1 and not os.path.isdir(first)
    if single and not os.path.lexists(first):
        raise WorkbenchError(f"Cannot read {first}: no such file or directory.")
    problems: dict[Path, str] = {}
    if single and not order.into_folder and not os.path.isdir(output):
        if format_of(output).lower() != (order.format or output.suffix[1:].lower()):
            raise UsageError(f"The name {output} contradicts the format {order.format}.")
        folder, targets = None, {first: output}
    else:
        named_as_file = output.suffix.lower() in SUFFIXES and not (order.into_folder or os.path.isdir(output))
        if named_as_file or os.path.isfile(output):
            raise UsageError(f"{output} names a file, but these inputs need a folder for their outputs.")
        names, problems = _relative_names(order)
        folder = output
        targets = {source: output / name for source, name in _output_names(names, order).items()}
    references = _references(order, list(targets))
    beside = [each for target in targets.values() for each in order.exports_beside(target).values()]
    protect(
        [*targets, *references.values(), Path(order.recipe.pitch_source or first)],
        [*targets.values(), *beside],
    )
    for source in targets.keys() - references.keys() if order.reference else ():
        problems[source] = f"{source} has no single clean partner in {order.reference}."
    jobs = [
        Job(source, target, references.get(source), problems.pop(source, ""))
        for source, target in targets.items()
    ]
    return Plan(jobs + [Job(source, output, problem=problem) for source, problem in problems.items()], folder)


def recordings_in(folder: Path, apart_from: Path | None = None) -> Iterator[Path]:
    """Audio files at any depth, in order of name. Hidden ones, such as macOS's "._" twins, are left out.

    So are a listening test's stimuli. A subfolder that cannot be read is yielded itself."""
    from workbench.listening.plan import PLAN_FILE, STIMULI_FOLDER

    seen = {os.path.realpath(apart_from)} if apart_from else set()
    failures: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=failures.append, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        stimuli = STIMULI_FOLDER if PLAN_FILE in files else None
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != stimuli)
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES)
    yield from (Path(failure.filename) for failure in failures)


def _check(order: Order) -> None:
    """What would fail every file is said once, before the work."""
    if order.export_channel < 1:
        raise UsageError(f"Channels count from 1, so there is no channel {order.export_channel}.")
    if (order.recipe.pitch_source == "clean") != bool(order.reference):
        raise UsageError("pitch=clean and --reference go together: the pitch is found in the clean speech.")
    for export in order.exports:
        able = [name for name, method in METHODS.items() if EXPORTS[export][2] in method.inner]
        if (name := order.recipe.method.name) not in able:
            raise UsageError(f"The method {name} has no {export} to export; use {' or '.join(able)}.")


def _relative_names(order: Order) -> tuple[dict[Path, Path], dict[Path, str]]:
    """Each source's name below the output folder, and the folders that gave nothing."""
    names: dict[Path, Path] = {}
    problems, seen = {}, set()
    for given in order.inputs:
        if not os.path.isdir(given):
            found = {given: Path(given.name)}
        elif _identity(given) == _identity(order.output):
            raise UsageError(f"The outputs would replace the inputs in {given}; choose another folder.")
        else:
            top = Path(given.resolve().name if len(order.inputs) > 1 else "")
            found = {each: top / each.relative_to(given) for each in recordings_in(given, order.output)}
            if not found:
                problems[given] = f"{given} holds no audio files."
        for source, name in found.items():
            if os.path.isdir(source):
                problems[source] = f"Cannot read the folder {source}."
            elif (place := (os.path.realpath(source.parent), source.name)) not in seen:
                seen.add(place)
                names[source] = name
    if not names:
        raise WorkbenchError(" ".join(problems.values()))
    return names, problems


def _output_names(names: dict[Path, Path], order: Order) -> dict[Path, Path]:
    """a.wav keeps its name, and a.mp3 beside it becomes a.mp3.wav."""

    def suffix(name: Path) -> str:
        kind = order.format or ("flac" if name.suffix.lower() == ".flac" else "wav")
        return name.suffix if name.suffix.lower() == f".{kind}" else f".{kind}"

    taken, chosen = set(), {}
    for source, name in sorted(names.items(), key=lambda item: item[1].suffix != suffix(item[1])):
        stems = [name.stem] if name.suffix == suffix(name) else [name.stem, name.name]
        for stem in itertools.chain(stems, (f"{name.stem}-{number}" for number in itertools.count(2))):
            chosen[source] = name.with_name(stem + suffix(name))
            if (key := folded(str(chosen[source]))) not in taken:
                taken.add(key)
                break
    return {source: chosen[source] for source in names}


def _references(order: Order, sources: list[Path]) -> dict[Path, Path]:
    if order.reference is None:
        return {}
    if not os.path.isdir(order.reference):
        return dict.fromkeys(sources, order.reference)
    clean = Folder(order.reference, list(recordings_in(order.reference)))
    roots = dict.fromkeys(each if os.path.isdir(each) else each.parent for each in order.inputs)
    noisy = (Folder(root, [each for each in sources if root in each.parents]) for root in roots)
    return {trial.noisy: trial.clean for folder in noisy for trial in pair(clean, folder, {}).trials}


def protect(inputs: list[Path], targets: list[Path]) -> None:
    """Refuse to write over an input, by whatever name."""
    known = {_identity(each): each for each in inputs}
    for target in targets:
        if (identity := _identity(target)) and identity in known:
            raise UsageError(f"The output would replace the input {known[identity]}; choose another name.")


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every link to a file and every spelling of its name."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
