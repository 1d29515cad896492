"""The modules of this package that add themselves to the window, through `install(window)`, in this order."""

FEATURES = (
    "file_commands",
    "view_commands",
    "play_commands",
    "pane_commands",
    "artifacts",
    "inspector",
    "export",
    "batch_commands",
    "undo_commands",
    "marks",
    "pitch_editing",
    "data_files",
    "figure_commands",
    "projects",
    "measure_commands",
    "listening",
    "help_commands",
)
