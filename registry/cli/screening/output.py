"""Runs a screening, and prints its result."""

import sys
import tempfile
from collections.abc import Iterator, Sequence

from registry.cli.clients import connect
from registry.cli.console import Exit, say_json
from registry.cli.reporting import exit_code, in_ascii
from registry.cli.screening.piles import PaperToScreen
from registry.cli.screening.spool import Spool
from registry.cli.screening.steps import screen
from registry.reports.screening import PaperLoader, Score, csv_pieces, text_pieces
from registry_common.terminal import without_controls


def screen_and_print(papers: Sequence[PaperToScreen], output_format: str, *, offline: bool) -> Exit:
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        scores = screen(papers, connect(), spool, offline=offline)
        _print(scores, spool.get, output_format)
        codes = {exit_code(spool.get(score.path)) for score in scores}
    return Exit.FINDINGS if Exit.FINDINGS in codes else max(codes)


def _print(scores: Sequence[Score], load: PaperLoader, output_format: str) -> None:
    if output_format == "json":
        print('{"papers": [')
        for number, score in enumerate(scores):
            print("," if number else "", end="")
            say_json(load(score.path))
        print("]}")
    elif output_format == "csv":
        for piece in _harmless(csv_pieces(scores, load)):
            sys.stdout.buffer.write(piece.encode(errors="replace"))
    elif output_format == "html":
        from registry.reports.html import screening_pieces  # brings in Django's templates

        sys.stdout.writelines(map(in_ascii, _harmless(screening_pieces(scores, load))))
    else:
        sys.stdout.writelines(_harmless(text_pieces(scores, load)))


def _harmless(pieces: Iterator[str]) -> Iterator[str]:
    """Titles and file names are other people's text, and must not steer the terminal. CSV's line ends may stay."""
    return ("\r\n".join(map(without_controls, piece.split("\r\n"))) for piece in pieces)
