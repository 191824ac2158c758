"""Get the models that read citations, ahead of their first use."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, progress_line, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["fetch"], help="download those that are missing, about 1 GB")


def run(options: Namespace) -> int:
    from registry.cli.startup import load_django
    from retrieval.inference.fetching import models_fetch
    from retrieval.inference.store import MODELS

    load_django()
    with progress_line() as progress:
        models_fetch(progress)
    for model in MODELS:
        say(f"{model.repository} is in {model.folder}")
    return Exit.CLEAN
