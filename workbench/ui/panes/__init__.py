"""The spectrogram panes, and what lies around them."""
