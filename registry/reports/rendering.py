"""Drawing the templates of reports. They need no database, so a client of a team's server draws them too."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import SafeString

from registry_common.version import VERSION

PACKAGE = Path(__file__).parents[1]
TEMPLATE_FOLDERS = [str(PACKAGE / "templates"), str(PACKAGE.parent / "templates")]  # in a wheel; in a checkout
STYLES = ("frame.css", "evidence.css", "manuscript.css")
SCRIPTS = ("keys.js", "manuscript.js")


def use_default_settings() -> None:
    """Django's translation reads its settings, and a client has none."""
    if not settings.configured:
        settings.configure(USE_I18N=False)


@cache
def _engine() -> Engine:
    return Engine(dirs=[*TEMPLATE_FOLDERS], builtins=["django.templatetags.i18n", "registry.reports.template_tags"])


def render(name: str, /, **context: Any) -> SafeString:
    use_default_settings()
    return _engine().get_template(f"reports/{name}.html").render(Context(context, use_l10n=False, use_tz=False))


def render_file(name: str, /, **context: Any) -> str:
    """A page that extends file.html. It holds its styles and its script, and is forbidden to load or run any other."""
    style, script = _static(STYLES), _static(SCRIPTS)
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    return render(name, style=style, script=script, script_hash=script_hash, release=VERSION, **context)


def _static(names: tuple[str, ...]) -> SafeString:
    return SafeString("".join((PACKAGE / "static/registry" / name).read_text(encoding="utf-8") for name in names))
