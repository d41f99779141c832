"""Remember who came back, was turned away or asked to withdraw, and whose study a payment list is for."""

import json
from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("runs", sa.Column("visit", sa.Text()))
    op.add_column("runs", sa.Column("preview", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("runs", sa.Column("earlier_ids", sa.JSON(), server_default="[]", nullable=False))
    op.add_column("runs", sa.Column("resumed_by_id", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("runs", sa.Column("withdrawal_requested_at", sa.BigInteger()))
    op.create_index(op.f("ix_runs_visit"), "runs", ["visit"])
    op.create_index(op.f("ix_runs_withdrawal_requested_at"), "runs", ["withdrawal_requested_at"])
    op.add_column("erased", sa.Column("participant", sa.Text()))
    op.add_column("payment_lists", sa.Column("project", sa.Text(), server_default="", nullable=False))
    op.create_table(
        "resumptions",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("run_token", sa.Text(), nullable=False),
        sa.Column("visit", sa.Text(), nullable=False),
        sa.Column("recruiter_ids", sa.JSON(), nullable=False),
        sa.Column("finished_here", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_token"], ["runs.token"], name=op.f("fk_resumptions_run_token"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token", name=op.f("pk_resumptions")),
        sa.UniqueConstraint("visit", "run_token", name=op.f("uq_resumptions_visit_run_token")),
    )
    op.create_index(op.f("ix_resumptions_run_token"), "resumptions", ["run_token"])
    op.create_table(
        "erased_addresses",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("recruiter", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name=op.f("fk_erased_addresses_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_erased_addresses")),
    )
    op.create_table(
        "turned_away",
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name=op.f("fk_turned_away_study_id")),
        sa.PrimaryKeyConstraint("identity", "study_id", name=op.f("pk_turned_away")),
    )
    op.create_table(
        "submissions",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("browser", sa.Text(), nullable=False),
        sa.Column("reply", sa.Text()),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_submissions")),
    )
    _part_designs_whose_arms_differ()


def _part_designs_whose_arms_differ() -> None:
    """A design was named by its tasks alone, so versions with opposite instructions for an arm shared one."""
    connection = op.get_bind()
    first_arms: dict[tuple[int, str], str] = {}
    versions = sa.text("SELECT id, study_id, design, definition FROM versions ORDER BY number")
    for version_id, study_id, design, definition in connection.execute(versions).all():
        path = []
        for block in json.loads(definition)["block"]:
            if block["kind"] in ("word-learning", "betting", "pointing"):
                path.append(block["kind"])
            elif block["only_for"]:
                path.append(block)
        arms = json.dumps(path)
        if first_arms.setdefault((study_id, design), arms) != arms:
            renamed = {"id": version_id, "design": "d" + sha256((design + arms).encode()).hexdigest()[:11]}
            connection.execute(sa.text("UPDATE versions SET design = :design WHERE id = :id"), renamed)
