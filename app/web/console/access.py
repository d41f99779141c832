"""Who may open what. Every page needs a sign-in, and changing a study needs its owner, unless marked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar, get_args

from flask import Flask, Request, abort, current_app, flash, g, redirect, request, url_for
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user
from flask_wtf.csrf import CSRFError, CSRFProtect

from ...errors import InputError
from ...store.console.members import studies_of
from ...store.console.passes import DAYS_VALID, find_pass
from ...store.console.tables import Account
from ...store.console.uploads import MOST_MEGABYTES
from ...store.studies import current_version, find_study, study_of
from ...store.tables import Mode, StoredStudy
from ...studies import Study
from ..context import database
from .commands import begin_transfer
from .messages import for_the_console

View = TypeVar("View", bound=Callable[..., Any])
STUDY = "/studies/<study_name>"


@dataclass
class Researcher(UserMixin):  # type: ignore[misc]
    """Flask-Login keeps `id` in the cookie. It is the sign-in's secret, so the server can end it."""

    id: str
    account_id: int
    name: str


@dataclass(frozen=True)
class Opened:
    """The study that a page is about, and the runs that it shows."""

    stored: StoredStudy
    study: Study
    is_owner: bool
    mode: Mode


def researcher() -> Researcher:
    signed_in: Researcher = current_user
    return signed_in


def opened() -> Opened:
    study: Opened = g.opened
    return study


def _marker(mark: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        setattr(view, mark, True)
        return view

    return decorate


signed_out_too = _marker("signed_out_too")
owners_only = _marker("owners_only")
read_only_too = _marker("read_only_too")
takes_a_file = _marker("takes_a_file")
safe_to_repeat = _marker("safe_to_repeat")


def is_marked(mark: str) -> bool:
    """Whether the requested page has this mark."""
    return hasattr(current_app.view_functions[str(request.endpoint)], mark)


class _ConsoleCookie(SecureCookieSessionInterface):
    """Outside the console there is no session, so no participant can be given a cookie."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return super().open_session(app, request) if request.path.startswith("/console") else None

    def get_cookie_path(self, app: Flask) -> str:
        return f"{request.script_root}/console"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def set_up_sign_in(app: Flask) -> None:
    app.session_interface = _ConsoleCookie()
    app.config.update(
        SESSION_COOKIE_NAME="daxlab_console",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=DAYS_VALID["session"]),
        SESSION_PROTECTION=None,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
    LoginManager(app, add_context_processor=False).user_loader(find_researcher)


def find_researcher(secret: str) -> Researcher | None:
    with database().reading() as session:
        if not (held := find_pass(session, "session", secret)):
            return None
        account = session.get_one(Account, held.account_id)
        return Researcher(secret, account.id, account.name)


def take_study_name(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.study_name = values.pop("study_name", None) if values else None


def stay_in_study(endpoint: str, values: dict[str, Any]) -> None:
    """A link from one of a study's pages to another keeps the study and the mode."""
    if "opened" in g and current_app.url_map.is_endpoint_expecting(endpoint, "study_name"):
        values.setdefault("study_name", opened().stored.name)
        mode = values.get("mode", opened().mode)
        values["mode"] = None if mode == "live" else mode


def admit() -> ResponseReturnValue | None:
    changing = request.method == "POST"
    if not is_marked("signed_out_too"):
        if not current_user.is_authenticated:
            onward = None if changing else request.script_root + request.full_path.rstrip("?")
            return redirect(url_for("console.signing_in.sign_in", next=onward), 303)
        if g.study_name:
            g.opened = open_study(researcher().account_id, g.study_name)
            needs_owner = is_marked("owners_only") or (changing and not is_marked("read_only_too"))
            if needs_owner and not opened().is_owner:
                abort(403, "Only the study's owners can do this.")
    if is_marked("takes_a_file"):
        _receive_file()
    try:
        current_app.extensions["csrf"].protect()
    except CSRFError:
        abort(400, "This form has expired, or cookies are blocked. Go back, reload the page and try again.")
    return None


def _receive_file() -> None:
    request.max_content_length = MOST_MEGABYTES * 1_000_000
    end_transfer = begin_transfer()
    try:
        request.get_data(parse_form_data=True)
    finally:
        end_transfer()


def open_study(account_id: int, name: str) -> Opened:
    if (mode := request.args.get("mode", "live")) not in get_args(Mode):
        abort(400, "mode should be live, test or simulated.")
    with database().reading() as session:
        if not (role := studies_of(session, account_id).get(name)):
            abort(404, "You have no study of this name.")
        stored = find_study(session, name)
        version_id = current_version(session, stored).id
    return Opened(stored, study_of(database(), version_id), role == "owner", mode)  # type: ignore[arg-type]


def chosen(field: str, options: Any) -> Any:
    """The request's value, which must be one of the options."""
    if (value := request.values.get(field, "")) not in options:
        abort(400, f"{field} should be one of: {', '.join(filter(None, options))}.")
    return value


@contextmanager
def explaining() -> Iterator[None]:
    """Shows a refusal at the top of the next page."""
    try:
        yield
    except InputError as error:
        flash(for_the_console(str(error))[:1000], "problem")
