"""Expected failures. Each carries a message that is shown to the user as it is."""

import errno

OUT_OF_SPACE = "The server's disk is full, so that was not saved. Free some space and try again."
NEWER = "was made by a newer version of Eyeball. Install that version to open it."


class EyeballError(Exception):
    status = 400


class Refused(EyeballError):
    """The input cannot be used. The message names the cause, the place and the way out."""


class Forbidden(EyeballError):
    """The user belongs to the project, but in too low a role."""

    status = 403


class NotFound(EyeballError):
    """The object does not exist, or the user may not know that it does."""

    status = 404


def is_out_of_space(error: BaseException) -> bool:
    """However the system, Arrow, SQLite or PostgreSQL says it."""
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    return full or any(words in str(error) for words in ("No space left on device", "disk is full"))
