"""A participant who makes the player's requests through Flask's test client."""

import secrets

from daxlab.store.rehearsal import rehearsed_events
from daxlab.store.runs import plans_of
from daxlab.tasks.base import SimulatedParticipant

DEVICE = {"kind": "computer", "browser": "A browser", "width": 1440, "height": 900, "automated": False}


class Visitor:
    def __init__(self, client, link="/s/tiny", participant=None):
        self.client, self.link, self.participant = client, link, participant or SimulatedParticipant(0)
        self.visit = secrets.token_hex(16)

    def answer_consent(self, answer="agree", **fields):
        return self.client.post(self.link, data={"answer": answer, "visit": self.visit, **fields})

    def come_back(self):
        """Reopens the link. Another `Visitor` with the same link is another browser, with only the id."""
        return self.enrol(answer="return")

    def enrol(self, **fields):
        response = self.answer_consent(**fields)
        assert response.status_code == 303, response.text
        self.address = response.location
        self.token = self.address.rpartition("/")[2]
        return self.load_page()

    def load_page(self, **device):
        """Also prepares `events`: one for every step, as this page load would send them."""
        self.opened = self.post("loads", DEVICE | device).json
        if not self.opened["ended"]:
            self.plans = plans_of(self.client.application.extensions["database"], self.token)
            events = rehearsed_events(self.plans, self.participant, self.opened["load"])
            self.events = [event.model_dump() for event in events]
        return self

    def post(self, path, body=None):
        return self.client.post(f"{self.address}/{path}", json=body or {})

    def send(self, *events):
        return self.post("events", {"events": events})

    def save(self, *events):
        response = self.send(*events)
        assert response.status_code == 200, response.text
        return response.json

    def finish(self):
        """Answers everything, and returns the exit page."""
        self.save(*self.events)
        assert self.post("finish").status_code == 200
        return self.client.get(self.address).text
