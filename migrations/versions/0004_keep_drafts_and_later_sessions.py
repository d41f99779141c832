"""Keep each study's draft for the editor, and the sessions that follow a run's first."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column("study_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("version_number", sa.Integer(), nullable=False),
        sa.Column("published_revision", sa.Integer(), nullable=False),
        sa.Column("change_key", sa.Text(), nullable=False),
        sa.Column("changed_by", sa.Text(), nullable=False),
        sa.Column("changed_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name=op.f("fk_drafts_study_id")),
        sa.PrimaryKeyConstraint("study_id", name=op.f("pk_drafts")),
    )
    op.create_table(
        "draft_files",
        sa.Column("study_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["drafts.study_id"], name=op.f("fk_draft_files_study_id")),
        sa.PrimaryKeyConstraint("study_id", "path", name=op.f("pk_draft_files")),
    )
    op.create_table(
        "later_sessions",
        sa.Column("run_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("recruiter_ids", sa.JSON(), nullable=False),
        sa.Column("earlier_ids", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger()),
        sa.Column("code", sa.Text()),
        sa.Column("correct_before", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_later_sessions_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "number", name=op.f("pk_later_sessions")),
    )
    op.create_index(op.f("ix_later_sessions_code"), "later_sessions", ["code"])
    # Whatever is stored already belongs to a first session.
    for table in ("resumptions", "payment_lists", "payments"):
        op.add_column(table, sa.Column("session", sa.Integer(), server_default="1", nullable=False))
    with op.batch_alter_table("resumptions") as resumptions:
        resumptions.drop_constraint(op.f("uq_resumptions_visit_run_token"))
        resumptions.create_unique_constraint(
            op.f("uq_resumptions_visit_run_token_session"), ["visit", "run_token", "session"]
        )
    with op.batch_alter_table("payments") as payments:
        payments.drop_constraint(op.f("pk_payments"))
        payments.create_primary_key(op.f("pk_payments"), ["study_id", "identity", "kind", "session"])
