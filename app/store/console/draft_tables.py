"""The tables behind the editor. Change them together with a migration."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ..tables import Base, now


class Draft(Base):
    """A study's folder as it is being edited. Participants get none of it until it is published."""

    __tablename__ = "drafts"
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"), primary_key=True, autoincrement=False)
    # Counts the changes, so that one which was made without seeing another is noticed.
    revision: Mapped[int] = mapped_column(default=0)
    # The version that it began from or was last published as, and its revision then.
    version_number: Mapped[int]
    published_revision: Mapped[int] = mapped_column(default=0)
    # The browser's key for the last change, so that one whose reply was lost is not made twice.
    change_key: Mapped[str] = mapped_column(default="")
    changed_by: Mapped[str]
    changed_at: Mapped[int] = mapped_column(BigInteger, default=now)


class DraftFile(Base):
    __tablename__ = "draft_files"
    study_id: Mapped[int] = mapped_column(
        ForeignKey("drafts.study_id"), primary_key=True, autoincrement=False
    )
    path: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]
