"""Project files. docs/projects.md describes the format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from workbench.audio.limits import MOST_CHANNELS
from workbench.dsp.pitch_edits import MOST_OCTAVES, PitchEdit
from workbench.errors import WorkbenchError
from workbench.files import read_document, write_document
from workbench.methods import METHODS
from workbench.methods.recipe import Recipe
from workbench.project.entries import Entry
from workbench.project.layers import LAYERS
from workbench.project.marks import Mark, in_order, one_line
from workbench.project.pane import pitch_file
from workbench.project.places import Places, exists
from workbench.project.recording import MOST_PANES
from workbench.project.saved import SavedPane, SavedRecording, SavedView

VERSION = 1
LARGEST_MB = 100
_NARROWEST = 1e-6

Stored = dict[str, Any]


@dataclass(frozen=True)
class Project:
    recordings: tuple[SavedRecording, ...]
    current: int = 0  # an index
    display: Stored = field(default_factory=dict)
    belongs_to: Path | None = None  # of a recovery file: the project that these edits were made in
    changed: tuple[Path, ...] = ()  # as it was read: the files that are not what they were


def write_project(path: Path, project: Project) -> None:
    places = Places(path)
    content: Stored = {"belongs_to": str(project.belongs_to)} if project.belongs_to else {}
    content |= {"display": project.display, "current": project.current + 1}
    content["recordings"] = [_store_recording(each, places) for each in project.recordings]
    write_document(path, "project", VERSION, content)


def read_project(path: Path, moved: Mapping[Path, Path] | None = None) -> Project:
    """No other file is opened. `moved` says where files are that the project cannot find by itself."""
    if exists(path) and path.stat().st_size > LARGEST_MB * 1e6:
        raise WorkbenchError(f"{path} is too large for a project file; the limit is {LARGEST_MB} MB.")
    document, places = Entry(read_document(path, "project", VERSION)), Places(path, moved)
    try:
        recordings = tuple(_recording(each, places) for each in document["recordings"].each())
        if not recordings:
            document["recordings"].refuse("a list of one or more")
        return Project(
            recordings,
            document["current"].whole(1, len(recordings)) - 1,
            document["display"].table(),
            Path(document["belongs_to"].text()) if document["belongs_to"].given else None,
            tuple(dict.fromkeys(places.changed)),
        )
    except ValueError as error:
        raise WorkbenchError(f"The project {path} is damaged: {str(error).removesuffix('.')}.") from error


def _store_recording(recording: SavedRecording, places: Places) -> Stored:
    view = recording.view
    return {
        "file": places.store(recording.path),
        "name": recording.name,
        "reference": recording.reference and places.store(recording.reference),
        "panes": [_store_pane(pane, places) for pane in recording.panes],
        "marks": [
            {"time_s": [mark.start_s, mark.stop_s], "label": mark.label, "band_hz": mark.band}
            for mark in recording.marks
        ],
        "pitch_edits": [
            {
                "channel": edit.channel + 1,
                "time_s": [edit.start_s, edit.stop_s],
                "octaves": edit.octaves,
                "drawn": edit.drawn,
            }
            for edit in recording.pitch_edits
        ],
        "view": {
            "time_s": view.time,
            "band_hz": view.band,
            "selection_s": view.selection,
            "selection_hz": view.selected_band,
            "playhead_s": view.playhead,
            "channel": view.channel + 1,
            "chosen": view.chosen,
            "a": view.a,
            "b": view.b,
            "maximised": view.maximised,
        },
    }


def _store_pane(pane: SavedPane, places: Places) -> Stored:
    stored: Stored
    if isinstance(pane.sound, Recipe):
        stored = {"sound": "method", **pane.sound.to_json()}
        if file := pitch_file(pane.sound):
            stored["settings"]["pitch"] = places.store(file)
    elif isinstance(pane.sound, Path):
        stored = {"sound": "imported", "file": places.store(pane.sound)}
    else:
        stored = {"sound": pane.sound}
    return stored | {"layer": pane.layer, "difference_from": pane.other, "overlays": pane.overlays}


def _recording(entry: Entry, places: Places) -> SavedRecording:
    reference = places.find(entry["reference"]) if entry["reference"].given else None
    stored = entry["panes"].each()
    panes = tuple(_pane(each, len(stored), reference is not None, places) for each in stored)
    files = [pane.sound for pane in panes if isinstance(pane.sound, str)]
    if not 1 <= len(panes) <= MOST_PANES or len(set(files)) < len(files):
        entry["panes"].refuse(f"1 to {MOST_PANES} panes, with the recording and its reference once at most")
    return SavedRecording(
        places.find(entry["file"]),
        entry["name"].text() if entry["name"].given else None,
        reference,
        panes,
        in_order(map(_mark, entry["marks"].each())),
        _pitch_edits(entry["pitch_edits"]),
        _view(entry["view"], len(panes)),
    )


def _pane(entry: Entry, count: int, has_reference: bool, places: Places) -> SavedPane:
    sound: Recipe | Path | str
    sound = entry["sound"].choice(["noisy", *["reference"] * has_reference, "method", "imported"])
    if sound == "imported":
        sound = places.find(entry["file"])
    elif sound == "method":
        settings = dict(entry["settings"].table())
        if isinstance(settings.get("pitch"), dict):
            settings["pitch"] = str(places.find(entry["settings"]["pitch"]))
        sound = Recipe.of(entry["method"].choice(METHODS), bool(entry["paper"].value)).changed(**settings)
    layer, other = entry["layer"].choice(LAYERS), None
    if layer == "difference":
        named = entry["difference_from"]
        other = named.value if has_reference and named.value == "reference" else named.whole(1, count)
    return SavedPane(sound, layer, other, tuple(sorted(each.text() for each in entry["overlays"].each())))


def _mark(entry: Entry) -> Mark:
    return Mark(*entry["time_s"].span(), one_line(entry["label"].text()), _optional_span(entry["band_hz"]))


def _pitch_edits(entry: Entry) -> tuple[PitchEdit, ...]:
    edits = tuple(map(_pitch_edit, entry.each()))
    if any((one.channel, one.stop_s) > (other.channel, other.start_s) for one, other in pairwise(edits)):
        entry.refuse("in order of channel and time, without overlap")
    return edits


def _pitch_edit(entry: Entry) -> PitchEdit:
    drawn = tuple(each.pair() for each in entry["drawn"].each())
    if any(one[0] >= other[0] for one, other in pairwise(drawn)):
        entry["drawn"].refuse("in order of time")
    return PitchEdit(
        entry["channel"].whole(1, MOST_CHANNELS) - 1,
        *entry["time_s"].span(),
        drawn if entry["drawn"].given else None,
        entry["octaves"].whole(-MOST_OCTAVES, MOST_OCTAVES),
    )


def _view(entry: Entry, count: int) -> SavedView:
    def pane(role: str) -> int | None:
        return entry[role].whole(1, count) if entry[role].given else None

    return SavedView(
        entry["time_s"].span(_NARROWEST),
        entry["band_hz"].span(_NARROWEST),
        _optional_span(entry["selection_s"]),
        _optional_span(entry["selection_hz"]),
        entry["playhead_s"].number(),
        entry["channel"].whole(1, MOST_CHANNELS) - 1,
        entry["chosen"].whole(1, count),
        *(pane("a"), pane("b"), pane("maximised")),
    )


def _optional_span(entry: Entry) -> tuple[float, float] | None:
    return entry.span() if entry.given else None
