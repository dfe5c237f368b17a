"""Every failure that is the input's fault, with a message that says what to do next."""


class VflowError(Exception):
    """The job could not run. The command line prints the message and exits with status 2."""


class InputError(VflowError):
    """An option, a selector or a file is not usable as given."""


class BrowserError(VflowError):
    """The browser would not start, or the page would not load or answer."""


class NotOnPage(InputError):
    """A selector or a number is valid, but the page does not show exactly one component for it."""


class FolderBusy(InputError):
    """Another run is writing to the folder."""


class WrongPage(BrowserError):
    """What loaded is not the page that was asked for: a sign-in page, a bot check, or the page without its styles."""


class Busy(WrongPage):
    """The server asked us to come back later."""

    def __init__(self, message: str, wait_s: float = 0) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class NoBrowser(BrowserError):
    """No browser starts, so no page can be opened."""


class Hung(BrowserError):
    """The page or the browser did not answer in time."""


class Refused(BrowserError):
    """The browser would not do what it was asked."""


class PageGone(BrowserError):
    """The document that we were working on has been replaced or closed."""

    def __init__(self, message: str = "The page was closed, crashed or went to another address. Try again.") -> None:
        super().__init__(message)
