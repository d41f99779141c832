"""The floor: a Flask view that inserts what it is sent, durably, and checks nothing."""

from flask import Flask, request
from sqlalchemy import Column, Integer, MetaData, Table, Text, create_engine, event, insert

engine = create_engine("sqlite:///bare.sqlite", connect_args={"timeout": 15}, pool_size=16)
trials = Table(
    "trials",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("participant", Text),
    Column("data", Text),
)
event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=FULL"))
app = Flask(__name__, root_path=".")


@app.post("/trials/<participant>")
def save(participant: str) -> dict[str, bool]:
    with engine.begin() as connection:
        connection.execute(
            insert(trials), {"participant": participant, "data": request.get_data(as_text=True)}
        )
    return {"saved": True}


if __name__ == "__main__":
    with engine.begin() as first:
        first.exec_driver_sql("PRAGMA journal_mode=WAL")
        trials.create(first)
