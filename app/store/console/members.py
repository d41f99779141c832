"""Who may see each study. One with no owner, as when it was served from a shell, is the first account's."""

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from ...errors import InputError
from ..database import Database
from ..studies import find_study
from ..tables import StoredStudy
from .accounts import find_account, lock_accounts
from .tables import Account, Member, Pass, Role

_UNOWNED = ~exists().where(Member.study_id == StoredStudy.id, Member.role == "owner")


def _first_account(session: Session) -> int | None:
    return session.scalar(select(func.min(Account.id)))


def studies_of(session: Session, account_id: int) -> dict[str, Role]:
    """The account's role in each study that it may see, by name."""
    granted = select(StoredStudy.name, Member.role).join(Member).where(Member.account_id == account_id)
    roles: dict[str, Role] = {row.name: row.role for row in session.execute(granted)}
    if account_id == _first_account(session):
        roles |= dict.fromkeys(session.scalars(select(StoredStudy.name).where(_UNOWNED)), "owner")
    return dict(sorted(roles.items()))


def members_of(session: Session, study_id: int) -> dict[str, Role]:
    granted = select(Account.name, Member.role).join(Member).where(Member.study_id == study_id)
    roles: dict[str, Role] = {row.name: row.role for row in session.execute(granted)}
    if "owner" not in roles.values() and (first := _first_account(session)):
        roles[session.get_one(Account, first).name] = "owner"
    return dict(sorted(roles.items()))


def list_accounts(database: Database) -> list[tuple[Account, dict[str, Role]]]:
    with database.reading() as session:
        accounts = session.scalars(select(Account).order_by(Account.id)).all()
        return [(account, studies_of(session, account.id)) for account in accounts]


def grant(database: Database, name: str, study: str, role: Role | None) -> None:
    """With no role, the account no longer sees the study."""
    with database.writing() as session:
        lock_accounts(session)
        account, stored = find_account(session, name), find_study(session, study)
        if role != "owner":
            _keep_an_owner(session, account, [study])
        # This also writes down the first account's ownership, which a second owner would otherwise end.
        for member, held in members_of(session, stored.id).items():
            session.merge(Member(account_id=find_account(session, member).id, study_id=stored.id, role=held))
        if role:
            session.merge(Member(account_id=account.id, study_id=stored.id, role=role))
        else:
            session.execute(delete(Member).filter_by(account_id=account.id, study_id=stored.id))
            session.execute(delete(Pass).filter_by(account_id=account.id, study_id=stored.id))


def remove_account(database: Database, name: str) -> None:
    with database.writing() as session:
        lock_accounts(session)
        account = find_account(session, name)
        if session.scalar(select(Account.id).where(Account.id != account.id).limit(1)):
            _keep_an_owner(session, account, list(studies_of(session, account.id)))
        session.delete(account)


def _keep_an_owner(session: Session, leaving: Account, studies: list[str]) -> None:
    """Or the study's data would pass to whoever has the first account, without anyone having chosen that."""
    for study in studies:
        members = members_of(session, find_study(session, study).id)
        if [name for name, role in members.items() if role == "owner"] == [leaving.name]:
            raise InputError(
                f"{leaving.name} is the only owner of {study}. "
                f"First give it another: daxlab accounts grant NAME {study} --role owner"
            )
