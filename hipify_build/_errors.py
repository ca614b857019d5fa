"""The errors that front doors report without a traceback."""


class HipifyError(Exception):
    """A run could not finish. The message names the cause and a remedy."""


class SettingsError(HipifyError):
    """The flags, settings or lists are wrong."""
