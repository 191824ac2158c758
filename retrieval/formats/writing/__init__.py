"""Records as bibliography files."""

from retrieval.formats.writing.bibtex import write_bibtex
from retrieval.formats.writing.citing import as_reference
from retrieval.formats.writing.csl import write_csl
from retrieval.formats.writing.ris import write_ris

WRITERS = {"bibtex": write_bibtex, "ris": write_ris, "csl": write_csl}

__all__ = ["WRITERS", "as_reference"]
