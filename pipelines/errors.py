class CannotRun(Exception):
    """An argument, file or setting is wrong. The message is one line that names the cause and the remedy."""
