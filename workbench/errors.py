"""The errors that users see. Each message is one sentence that names what is wrong."""


class WorkbenchError(Exception):
    """A file or a recording cannot be used as asked."""


class UsageError(WorkbenchError, ValueError):
    """An argument or a setting is wrong, whatever the recording."""
