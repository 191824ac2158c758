"""How long reading takes and how much memory it needs, with no source asked: `python -m benchmarks.reading`.

Each input is made here at two sizes, ten times apart, and read in a process of its own. With REGISTRY_TEST_SHARED set,
the real samples are read too.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

Files = dict[str, str]
CITED = 60
SENTENCE = "Sparse decoders keep 92.4 percent of their accuracy, as Müller et al. found in run {0}"
ABSTRACT = "We study how pruning changes what a decoder keeps. " * 4


def title(number: int) -> str:
    return f"Tidal pruning of sparse decoders, part {number}"


def bibtex(entries: int) -> str:
    return "".join(
        f'@article{{key{n},\n  author = {{M{{\\"u}}ller, Ada and Gómez, Bo}},\n  title = {{{title(n)}}},\n'
        f"  journal = {{Journal of Examples}},\n  year = {{2020}},\n  doi = {{10.1234/{n}}},\n"
        f"  abstract = {{{ABSTRACT}}}\n}}\n\n"
        for n in range(entries)
    )


def prose(sentences: int, citation: str) -> str:
    ends = ("\n\n" if n % 5 == 4 else " " for n in range(sentences))
    return "".join(f"{SENTENCE.format(n)} {citation % (n % CITED)}.{end}" for n, end in enumerate(ends))


def latex(sentences: int, entries: int = CITED) -> Files:
    body = prose(sentences, r"\citep{key%d}")
    document = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\bibliography{{refs}}\n\\end{{document}}\n"
    return {"paper.tex": document, "refs.bib": bibtex(entries)}


def latex_table(rows: int) -> Files:
    body = "".join(
        rf"Model {n} \cite{{key{n % CITED}}} & 92.4 $\pm$ 0.3 & \textbf{{88.1}} & 7.5 \\" for n in range(rows)
    )
    table = rf"\begin{{tabular}}{{lrrr}} Model & P & R & F1 \\ \midrule {body}\end{{tabular}}\bibliography{{refs}}"
    return {"paper.tex": table, "refs.bib": bibtex(CITED)}


def markdown(sentences: int) -> Files:
    return {
        "paper.md": "---\nbibliography: refs.bib\n---\n\n" + prose(sentences, "[@key%d]"),
        "refs.bib": bibtex(CITED),
    }


def typst(sentences: int) -> Files:
    return {"paper.typ": prose(sentences, "@key%d") + '#bibliography("refs.bib")', "refs.bib": bibtex(CITED)}


def typed(entries: int) -> str:
    return "".join(f"[{n + 1}] A. Müller and B. Gómez, “{title(n)},” J. Ex., vol. 3, 2020.\n" for n in range(entries))


def word(sentences: int) -> Files:
    texts = [*prose(sentences, "[1%.0s]").split("\n\n"), "References", *typed(CITED).splitlines()]
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in texts)
    return {"paper.docx": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}


def ris(entries: int) -> Files:
    records = (f"TY  - JOUR\nAU  - Müller, Ada\nTI  - {title(n)}\nPY  - 2020\nER  - \n" for n in range(entries))
    return {"refs.ris": "".join(records)}


def csl(entries: int) -> Files:
    items = [{"id": f"key{n}", "title": title(n), "author": [{"family": "Müller"}]} for n in range(entries)]
    return {"refs.json": json.dumps(items, indent=2)}


INPUTS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "LaTeX citing 60 of N entries": (10_000, lambda entries: latex(500, entries)),
    "LaTeX of N sentences": (1_000, latex),
    "LaTeX table of N rows": (200, latex_table),
    "Markdown of N sentences": (1_000, markdown),
    "Typst of N sentences": (1_000, typst),
    "Word of N sentences": (1_000, word),
    "BibTeX, all N entries": (500, lambda entries: {"refs.bib": bibtex(entries)}),
    "RIS, all N entries": (500, ris),
    "CSL-JSON, all N entries": (500, csl),
    "Pasted list of N entries": (500, lambda entries: {"refs.txt": typed(entries)}),
}


def written(files: Files, folder: Path) -> Path:
    for name, text in files.items():
        if name.endswith(".docx"):
            with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("word/document.xml", text)
        else:
            (folder / name).write_text(text, encoding="utf-8")
    return folder / next(iter(files))


def samples() -> Iterator[Path]:
    if shared := os.environ.get("REGISTRY_TEST_SHARED"):
        folder = Path(shared, "samples")
        yield from (folder / "manuscripts" / name for name in ("scipy/paper.tex", "sympy/paper.tex"))
        yield folder / "bibliographies/better-bibtex-biblatex.bib"
        yield folder / "pdfs/arxiv-1910.10683v4-t5.pdf"


def read_once(path: Path) -> None:
    """The command gathers the files, and the operation reads them, text and all. Imports are counted."""
    started = time.perf_counter()
    from ledger.manuscripts.reading import read_submission
    from registry.cli.files import gather

    reading = read_submission(gather(path))
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF)
    peak = int(next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line).split()[1])
    print(f"{len(reading.references)} | {seconds:.2f} s | {usage.ru_utime + usage.ru_stime:.2f} s | {peak // 1000} MB")


def report(name: str, path: Path) -> None:
    done = subprocess.run([sys.executable, "-m", __spec__.name, path], capture_output=True, text=True, check=True)
    print(f"| {name} | {done.stdout.strip()} |", flush=True)


def main() -> None:
    print("| Input | References | Time | CPU | Memory |\n|---|---|---|---|---|")
    for name, (usual, make) in INPUTS.items():
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                report(name.replace("N ", f"{size:,} "), written(make(size), Path(folder)))
    for path in samples():
        report(f"{path.parent.name}/{path.name}", path)


if __name__ == "__main__":
    read_once(Path(sys.argv[1])) if sys.argv[1:] else main()
