"""Errors whose text is meant for the user."""


class InputError(ValueError):
    """A file or sample that cannot be read, used or written. Names the file, place and cause."""


class SettingError(ValueError):
    """A setting out of range, or settings that contradict each other."""
