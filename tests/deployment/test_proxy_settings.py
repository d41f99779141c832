"""What the server believes about who is asking, and at which address."""

import pytest
from flask import request, url_for

from daxlab.errors import InputError
from daxlab.store.database import open_database
from daxlab.web import create_app

CLAIMS = {
    "X-Forwarded-For": "192.0.2.1, 192.0.2.2",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "claimed.example",
    "X-Forwarded-Prefix": "/claimed",
}


@pytest.fixture
def ask(monkeypatch):
    database = open_database()

    def get(path="/who", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        app = create_app(database)

        @app.get("/who")
        def who():
            return [request.remote_addr, url_for("entry.enter", name="demo", _external=True)]

        return app.test_client().get(path, "http://localhost/", headers=CLAIMS)

    yield get
    database.close()


def test_no_forwarding_header_is_believed_by_default(ask):
    assert ask().json == ["127.0.0.1", "http://localhost/s/demo"]


@pytest.mark.parametrize(("proxies", "sender"), [("1", "192.0.2.2"), ("2", "192.0.2.1")])
def test_only_what_the_configured_proxies_added_is_believed(ask, proxies, sender):
    assert ask(DAXLAB_PROXIES=proxies).json == [sender, "https://localhost/s/demo"]


@pytest.mark.parametrize("path", ["/wh/who", "/who"])
def test_a_sub_path_works_whether_or_not_the_proxy_takes_it_off(ask, path):
    response = ask(path, DAXLAB_URL=" HTTPS://Lab.example.org:443/wh/ ")
    assert response.json == ["127.0.0.1", "https://lab.example.org/wh/s/demo"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DAXLAB_URL", "lab.example.org"),
        ("DAXLAB_URL", "https://lab.example.org/words?x=1"),
        ("DAXLAB_URL", "https://lab.example.org/../words"),
        ("DAXLAB_PROXIES", "yes"),
        ("DAXLAB_PROXIES", "-1"),
    ],
)
def test_a_bad_setting_is_named(ask, name, value):
    with pytest.raises(InputError, match=f"{name} is"):
        ask(**{name: value})
