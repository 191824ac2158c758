"""How much a manuscript may hold. Counting it as it is read also gives a cancelled job its chance to stop."""

from registry_common.errors import TooLarge
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched

MAX_CHARACTERS = 4_000_000  # a thesis of 300 pages has about a quarter of this
MAX_PARTS = 200_000  # paragraphs, sentences, cells, citations and numbers together
MAX_MARKUP = 1_000_000  # LaTeX's commands and groups, Typst's expressions, Word's and HTML's tags
STEPS_BETWEEN_REPORTS = 2_000


class ReadingBudget:
    def __init__(self, progress: Progress = unwatched) -> None:
        self.progress = progress
        self.source_characters = 0
        self.printed_characters = 0
        self.parts = 0
        self.markup = 0
        self.steps = 0

    def count_source(self, file: str, characters: int) -> None:
        self.source_characters += characters
        check_length(file, self.source_characters)

    def count_printed(self, file: str, characters: int) -> None:
        """Macros and repeated includes can print far more than their source holds."""
        self.printed_characters += characters
        check_length(file, self.printed_characters)
        self.step()

    def count_parts(self, file: str, parts: int = 1) -> None:
        self.parts += parts
        if self.parts > MAX_PARTS:
            raise _too_long(
                _(
                    "{file} takes the manuscript past the limit of {limit} sentences, cells, citations and numbers.",
                    file=file,
                    limit=f"{MAX_PARTS:,}",
                )
            )
        self.step()

    def count_markup(self, file: str, pieces: int) -> None:
        self.markup += pieces
        if self.markup > MAX_MARKUP:
            limit = f"{MAX_MARKUP:,}"
            raise _too_long(
                _("{file} takes the manuscript past the limit of {limit} pieces of markup.", file=file, limit=limit)
            )

    def step(self) -> None:
        self.steps += 1
        if self.steps % STEPS_BETWEEN_REPORTS == 0:
            self.progress(0, 1, _("Reading the manuscript"))


def check_length(file: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,}"
        raise _too_long(_("{file} takes the manuscript past the limit of {limit} characters.", file=file, limit=limit))


def _too_long(message: str) -> TooLarge:
    return TooLarge("manuscript_too_long", message, _("Leave out data and drawings, or check it in parts."))
