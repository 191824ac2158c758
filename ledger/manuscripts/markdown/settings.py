"""Front matter and project files: what they say of bibliographies, a book's chapters, the title and the abstract."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ledger.manuscripts.builder import Place
from ledger.manuscripts.markdown.inline import InlineReader, keys_in
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.csl import plain
from retrieval.formats.yamls import csl_entries, load_yaml

PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "metadata.yaml", "_bookdown.yml", "_variables.yml")
MYST_FILES = ("myst.yml", "_toc.yml")
CHAPTER_LISTS = ("chapters", "appendices", "parts", "sections", "children", "toc")
CHAPTER_SUFFIXES = ("", ".md", ".ipynb")
DEEPEST_SETTING = 8


class Settings:
    def __init__(self, inline: InlineReader) -> None:
        self.inline, self.draft = inline, inline.draft
        here = posixpath.dirname(self.draft.main)
        parts = here.split("/") if here else []
        self.bases = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]  # from the main file's folder up
        self.root = ""  # the project's folder, where a name that opens with a slash begins
        self.chapters: list[tuple[str, Place]] = []
        self.is_bookdown = False
        self.chapter_folders: list[str] = []  # bookdown's rmd_subdir: folders, or "true" for all

    def read_project(self) -> None:
        folder = self.draft.folder
        paths = [path for name in (*PROJECT_FILES, *MYST_FILES) if (path := folder.find(name, self.bases))]
        if paths:
            self.root = posixpath.dirname(paths[0])
        if any(path.endswith("_toc.yml") for path in paths) and (path := folder.find("_config.yml", self.bases)):
            paths.append(path)
        for path in paths:
            self.is_bookdown |= path.endswith("_bookdown.yml")
            self.read(self.draft.text_of(path), Place(path, 1))

    def lookup(self, name: str, file: str) -> tuple[str, list[str]]:
        """A name as a file has it, and the folders to look for it in."""
        if name.startswith("/") and self.draft.folder.find(name[1:], [self.root]):
            return name[1:], [self.root]
        return name, [posixpath.dirname(file), *self.bases]

    def book_chapters(self) -> list[tuple[str, Place]]:
        """bookdown takes every R Markdown file beside the index, unless it is given a list."""
        if self.chapters or not self.is_bookdown:
            return self.chapters
        here = posixpath.join(self.bases[0], "")
        names = [path.removeprefix(here) for path in sorted(self.draft.folder.files) if path.startswith(here)]
        folders = tuple(posixpath.join(folder, "") for folder in self.chapter_folders if folder not in ("false", "no"))
        is_everywhere = "true" in self.chapter_folders or "yes" in self.chapter_folders
        return [
            (name, Place(self.draft.main, 1))
            for name in names
            if re.fullmatch(r"(?i)(?!_|readme).*\.rmd", posixpath.basename(name))
            and (is_everywhere or "/" not in name or name.startswith(folders))
        ]

    def read(self, text: str, start: Place) -> None:
        def place_of(name: str) -> Place:
            found = re.search(rf"^ *{name}:(?: *[|>][-+]?\n)?", text, re.M)
            return Place(start.file, start.line + text.count("\n", 0, found.end() if found else 0))

        draft, path = self.draft, start.file
        draft.budget.count_markup(path, text.count("\n") + text.count(",") + start.line // 100)
        try:
            loaded = load_yaml(path, "\n" * (start.line - 1) + text)
        except TooLarge:
            raise
        except Refusal as refusal:
            draft.report(refusal.code, refusal.message, refusal.hint, Place(path, 1))
            return
        top = loaded if isinstance(loaded, dict) else {}
        settings = _mapping(top.get("project")) | _mapping(top.get("book")) | top
        formats = [_mapping(each) for each in _mapping(settings.get("format")).values()]
        for scope in (settings, *formats):
            for name in _strings(scope.get("bibliography")) + _strings(scope.get("bibtex_bibfiles")):
                draft.add_bibliography(*self.lookup(name, path), ["", ".bib"], place_of("bibliography"))
        draft.entries += csl_entries(path, settings.get("references"))
        listed = " ".join(_strings(settings.get("nocite")))
        draft.list_only([*keys_in(listed), "*"] if "@*" in listed else keys_in(listed), place_of("nocite"))
        self.inline.note_keys_in_code(text, start)  # a subtitle or an author's note may cite as well
        self.inline.variables |= self._variables(top, "", 0)
        self.is_bookdown |= plain(settings.get("site")).startswith("bookdown::")
        self._take_chapters(settings, Place(path, place_of("(?:book|rmd_files|toc|chapters)").line))
        for name in _strings(settings.get("metadata-files")) + _strings(settings.get("metadata-file")):
            found = draft.locate("include", *self.lookup(name, path), [""], place_of("metadata-files?"))
            draft.include(found, start, lambda path, text: self.read(text, Place(path, 1)))
        if title := plain(settings.get("title")):
            self.inline.read(title, place_of("title"))
            draft.end_title()
        if isinstance(abstract := settings.get("abstract") or _mapping(settings.get("parts")).get("abstract"), str):
            draft.section = "abstract"
            self.inline.read(abstract, place_of("abstract"))
            draft.end_paragraph()
            draft.section = ""

    def _take_chapters(self, settings: dict[str, Any], place: Place) -> None:
        self.chapter_folders += _strings(settings.get("rmd_subdir"))
        files = settings.get("rmd_files")
        lists = list(files.values()) if isinstance(files, dict) else [files]  # bookdown may have one for each format
        names = [name for listed in lists for name in _strings(listed) if name.lower().endswith("md")]
        if not place.file.lower().endswith("md"):
            names += [*_strings(settings.get("root")), *self._chapters(settings, 0)]
        self.chapters += [(name, place) for name in dict.fromkeys(names)]

    def _chapters(self, part: Any, depth: int) -> Iterator[str]:
        self.draft.budget.count_parts(self.draft.main)  # YAML's aliases can multiply
        if isinstance(part, str):
            yield part
        elif isinstance(part, dict) and depth < DEEPEST_SETTING:
            yield from (name for name in _strings(part.get("part")) if re.search(r"\.(?:\w?md|ipynb)$", name))
            yield from _strings(part.get("file")) + _strings(part.get("href"))
            for name in CHAPTER_LISTS:
                for child in part[name] if isinstance(part.get(name), list) else ():
                    yield from self._chapters(child, depth + 1) if child != "---" else ()

    def _variables(self, settings: dict[Any, Any], prefix: str, depth: int) -> dict[str, str]:
        variables = {}
        for name, value in settings.items():
            self.draft.budget.count_parts(self.draft.main)
            if isinstance(value, str):
                variables[f"{prefix}{name}"] = value
            elif isinstance(value, dict) and depth < DEEPEST_SETTING:
                variables |= self._variables(value, f"{prefix}{name}.", depth + 1)
        return variables


def _mapping(setting: Any) -> dict[str, Any]:
    return setting if isinstance(setting, dict) else {}


def _strings(setting: Any) -> list[str]:
    values = setting if isinstance(setting, list) else [setting]
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]
