"""Switch the tools on or off in a DeepSeek Harness project, or write the bundle that DSH installs."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import connect
from registry.cli.console import Exit, say
from registry.dsh.build import bundle_files, bundle_install, bundle_is_current, catalogue_in
from registry.dsh.switch import OUR_KEY, SEARCH_KEY, Switch
from registry.instance.home import data_folder, last_address
from registry_common.errors import Refusal, Unavailable

BUNDLE_FOLDER = "dsh-bundle"


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    on = actions.add_parser("enable", help="switch the tools on in this folder's project")
    on.add_argument("--project", metavar="SLUG", help="the registry project that they work on")
    on.add_argument("--data-root", metavar="FOLDER", help="for exports and fetched PDFs; from the project's root")
    on.set_defaults(action=enable)
    actions.add_parser("disable", help="switch them off").set_defaults(action=disable)
    actions.add_parser("status", help="say what is on, and whether the bundle is current").set_defaults(action=status)
    write = actions.add_parser("bundle", help="write the bundle, and print its folder for `dsh plugin add`")
    write.add_argument("folder", type=Path, nargs="?", metavar="FOLDER", help="by default inside REGISTRY_HOME")
    write.set_defaults(action=bundle)


def run(options: Namespace) -> int:
    options.action(options)
    return Exit.CLEAN


def enable(options: Namespace) -> None:
    switch = Switch.nearest(Path.cwd())
    if options.project is not None and not re.fullmatch(r"[\w-]+", options.project, re.ASCII):
        hint = "--project names the registry project. The switch goes in the project that you run this in."
        raise Refusal("invalid_project", f"{options.project!r} is not a project's slug.", hint)
    if options.data_root:
        switch.data_root(options.data_root)
    named = {"project": options.project, "dataRoot": options.data_root}
    switch.update({"enabled": True} | {name: value for name, value in named.items() if value})
    _describe(switch)


def disable(options: Namespace) -> None:
    switch = Switch.nearest(Path.cwd())
    if switch.settings(OUR_KEY):
        switch.update({"enabled": False})
    _describe(switch)


def status(options: Namespace) -> None:
    _describe(Switch.nearest(Path.cwd()))
    say(f"Bundle: {_bundle_state(data_folder() / BUNDLE_FOLDER)}")


def bundle(options: Namespace) -> None:
    folder = (options.folder or data_folder() / BUNDLE_FOLDER).resolve()
    address = os.environ.get("REGISTRY_URL") or last_address(data_folder())
    bundle_install(folder, bundle_files(connect().tools(), address))
    say(f"Wrote the bundle for {address}. Give its folder to `dsh plugin --profile NAME add`.", file=sys.stderr)
    say(str(folder))


def _describe(switch: Switch) -> None:
    ours, search = switch.settings(OUR_KEY), switch.settings(SEARCH_KEY)
    if not (settings := ours or search):
        say(f"Off in {switch.root}. `research-registry dsh enable` switches the tools on.")
        return
    which = (
        "every tool and skill" if ours else f"only the six academic_* tools and their skill, by its {SEARCH_KEY} key"
    )
    say(f"On in {switch.root}, for new conversations: {which}.")
    if project := settings.get("project"):
        say(f"Project: {project}")
    if data_root := settings.get("dataRoot") or (search or {}).get("dataRoot"):
        say(f"Data root: {switch.data_root(str(data_root))}")


def _bundle_state(folder: Path) -> str:
    if not (catalogue := catalogue_in(folder)):
        return f"none in {folder}. `research-registry dsh bundle` writes it."
    written = f"{folder}, for {catalogue['baseUrl']},"
    try:
        current = bundle_is_current(folder, bundle_files(connect().tools(), catalogue["baseUrl"]))
    except Unavailable as refusal:
        return f"{written} cannot be compared with the server's tools. {refusal}"
    return f"{written} is {'current.' if current else 'out of date. `research-registry dsh bundle` renews it.'}"
