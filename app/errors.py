"""The one error that reaches users as a message instead of a traceback."""


class InputError(Exception):
    """Something a user supplied is wrong. The message names the cause and, where it can, the fix."""
