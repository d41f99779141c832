"""A study's data: as a file or a report, by token for R and pandas, and with Prolific's demographics."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import get_args
from urllib.parse import quote

import flask
from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ...errors import InputError
from ...export import TidyStudy
from ...store.console.demographics import count_demographics
from ...store.console.designs import Design, default_design, default_mode, designs_of
from ...store.console.passes import download_tokens, find_pass, issue_pass, revoke_pass
from ...store.console.progress import count_by_mode
from ...store.tables import Mode, StoredStudy
from ...studies.run_tables import PARTICIPANTS
from ..context import database
from .access import (
    STUDY,
    chosen,
    explaining,
    open_study,
    opened,
    owners_only,
    read_only_too,
    researcher,
    signed_out_too,
    takes_a_file,
)
from .commands import Command, begin_transfer
from .jobs import start_job

blueprint = Blueprint("downloads", __name__, url_prefix=f"{STUDY}/data")

MOST_TOKENS = 20
CHUNK_BYTES = 1 << 16
_FILES = {"csv": "{}.zip", "psych-ds": "{}-psych-ds.zip", "xlsx": "{}.xlsx"}
_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)
_MEDIA_TYPES = {
    "csv": "text/csv",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@blueprint.get("")
def overview() -> str:
    stored, seed = opened().stored, flask.session.pop(f"token_seed {opened().stored.id}", None)
    with database().reading() as session:
        designs = designs_of(session, stored)
        mode = default_mode(designs, opened().mode)
        scored = (block.plan_type.scored_table() for block in opened().study.block)
        return render_template(
            "console/data.html",
            main_table=next(filter(None, scored), PARTICIPANTS).name,
            tables=TidyStudy(database(), session, stored.name).tables,
            modes=count_by_mode(session, stored.id),
            tokens=download_tokens(session, researcher().account_id, stored.id),
            new_token=seed and _token_from(seed),
            designs=designs,
            report_mode=mode,
            report_design=default_design(designs, mode),
            joined=count_demographics(session, stored.id),
        )


@blueprint.get("/export")
def export() -> ResponseReturnValue:
    layout = chosen("format", _FILES)
    private = [f"--{table}" for table in ("identities", "demographics") if table in request.args]
    if private and not opened().is_owner:
        abort(403, "Only the study's owners can download recruiters' ids and demographics.")
    name = _FILES[layout].format(opened().stored.name + ("-with-ids" if "identities" in request.args else ""))
    with explaining():
        return _exported([f"--format={layout}", *private], name)
    return redirect(url_for(".overview"), 303)


@blueprint.get("/tables/<table>.csv")
def one_table(table: str) -> Response:
    with database().reading() as session:
        tables = TidyStudy(database(), session, opened().stored.name).tables
    if table not in tables:
        abort(404, f"This study's tables are: {', '.join(tables)}.")
    return _exported([f"--table={table}"], f"{table}.csv")


@blueprint.get("/<table>.csv")
@signed_out_too
def by_token(table: str) -> Response:
    with database().reading() as session:
        held = find_pass(session, "download", request.args.get("token", ""))
        if not held or session.get_one(StoredStudy, held.study_id).name != g.study_name:
            abort(403, "The token is missing, revoked or expired. Make another on the study's Data page.")
    assert held.account_id
    g.opened = open_study(held.account_id, g.study_name)
    return one_table(table)


@blueprint.get("/report")
def report() -> ResponseReturnValue:
    """Made afresh each time, so that no stored copy outlives an exclusion or an erasure."""
    with_figures = "figures" in request.args
    with explaining(), ExitStack() as ending:
        mode, design = _runs_to_report()
        ending.callback(begin_transfer())
        command = ending.enter_context(closing(Command(database())))
        # The report and its messages call the data by their folder's name.
        folder = opened().stored.name
        include = [] if mode == "live" else [f"--include={mode}"]
        command.run([*_export_command(f"data/{folder}"), *include])
        (made := command.folder / "report").mkdir()
        options = [f"--mode={mode}"]
        if not with_figures:
            options.append("--no-figures")
        if not design.on_offer:
            options.append(f"--version={design.last_with_results[mode]}")
        command.run(["report", f"data/{folder}", "--out=report/report.html", *options])
        if with_figures:
            packed = Path(shutil.make_archive(str(made), "zip", made))
            return _attachment(packed.read_bytes(), f"{opened().stored.name}-report.zip")
        return Response(
            (made / "report.html").read_bytes(), headers={"Content-Security-Policy": _REPORT_POLICY}
        )
    return redirect(url_for(".overview"), 303)


def _runs_to_report() -> tuple[Mode, Design]:
    with database().reading() as session:
        designs = designs_of(session, opened().stored)
    by_name = {design.name: design for design in designs}
    mode: Mode = chosen("runs", ["", *get_args(Mode)]) or "live"
    design = by_name.get(chosen("design", ["", *by_name])) or default_design(designs, mode)
    if not design.kept(mode):
        whose = f" of {design.title.lower()}" if len(designs) > 1 else ""
        raise InputError(
            f"There is nothing to report: no {mode} run{whose} has finished and is not excluded."
        )
    return mode, design


def _export_command(out: str) -> list[str]:
    if not (modes := set(request.args.getlist("include"))) <= {"test", "simulated"}:
        abort(400, "include should be test or simulated.")
    return ["export", opened().stored.name, f"--out={out}", *(f"--include={mode}" for mode in sorted(modes))]


def _exported(options: Sequence[str], name: str) -> Response:
    """Waits for the first bytes, so that an export that cannot start is a message and not an empty file."""
    with ExitStack() as ending:
        ending.callback(begin_transfer())
        command = ending.enter_context(closing(Command(database())))
        output = command.start([*_export_command("-"), *options])
        first = output.read(CHUNK_BYTES)
        if len(first) < CHUNK_BYTES:
            command.check()

        def chunks() -> Iterator[bytes]:
            yield first
            yield from iter(lambda: output.read(CHUNK_BYTES), b"")
            # Raising breaks the connection, so that nobody takes half a table for the whole.
            command.check()

        response = _attachment(chunks(), name)
        response.call_on_close(ending.pop_all().close)
        return response


def _attachment(content: Iterator[bytes] | bytes, name: str) -> Response:
    stem, _, extension = name.rpartition(".")
    # Browsers take the second name (RFC 6266). The first is for programs that know only ASCII.
    names = {
        "filename": f"{secure_filename(stem).lstrip('-') or 'study'}.{extension}",
        "filename*": f"UTF-8''{quote(name)}",
    }
    response = Response(content, mimetype=_MEDIA_TYPES[extension])
    response.headers.set("Content-Disposition", "attachment", **names)
    return response


@blueprint.post("/tokens")
@read_only_too
def make_token() -> ResponseReturnValue:
    account_id, study_id = researcher().account_id, opened().stored.id
    with database().writing() as session:
        if len(download_tokens(session, account_id, study_id)) >= MOST_TOKENS:
            flash(f"You have {MOST_TOKENS} tokens for this study. Revoke one first.", "problem")
        else:
            seed = secrets.token_hex(16)
            issue_pass(session, "download", account_id, study_id, _token_from(seed))
            flask.session[f"token_seed {study_id}"] = seed
    return redirect(url_for(".overview"), 303)


def _token_from(seed: str) -> str:
    """The seed is stored, for a repeat of the form. The sign-in's secret is not, so neither is the token."""
    return database().keyed_hash("download", researcher().id, seed).hex()[:40]


@blueprint.post("/tokens/revoke")
@read_only_too
def revoke_token() -> ResponseReturnValue:
    revoke_pass(database(), researcher().account_id, request.form["digest"])
    flash("The token is revoked.")
    return redirect(url_for(".overview"), 303)


@blueprint.post("/demographics")
@takes_a_file
def join_demographics() -> ResponseReturnValue:
    with explaining():
        arguments = ["demographics", opened().stored.name]
        return start_job("Joining demographics", arguments, url_for(".overview"), with_file=True)
    return redirect(url_for(".overview"), 303)


@blueprint.get("/demographics")
@owners_only
def demographics() -> Response:
    return _exported(["--demographics", "--table=demographics"], "demographics.csv")
