"""It imports no Django, because a job's process needs it before Django is loaded."""


class LeaseLost(BaseException):
    """The work was cancelled, or another worker has taken it. Not an Exception, so that no handler swallows it."""
