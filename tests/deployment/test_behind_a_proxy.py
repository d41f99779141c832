"""A participant and a researcher in Chromium, over HTTPS and under a sub-path, through each real proxy."""

from zipfile import ZipFile

import pytest

from tests.deployment.proxies import SUB_PATH, caddy, fetch, free_port, nginx, running
from tests.support.participant import Participant
from tests.support.studies import COMMENTS, exported, learning, write_study

VISITORS_ADDRESS = "127.0.0.77"


def sign_in_and_download(page, invitation):
    page.goto(invitation)
    for box in page.locator("[type=password]").all():
        box.fill("a long enough password")
    page.click("main .primary")
    page.get_by_role("link", name="tiny").first.click()
    page.get_by_role("link", name="Data", exact=True).click()
    with page.expect_download() as download:
        page.locator("form[action*='/export'] button").first.click()
    with ZipFile(download.value.path()) as archive:
        return archive.namelist()


@pytest.mark.parametrize("proxy", [nginx, caddy])
def test_someone_takes_part_and_no_log_says_who(proxy, serve, daxlab, new_page, tmp_path, monkeypatch):
    port = free_port()
    public = f"https://127.0.0.1:{port}{SUB_PATH}"
    monkeypatch.setenv("DAXLAB_URL", public)
    monkeypatch.setenv("DAXLAB_PROXIES", "1")
    server = serve(write_study(tmp_path, learning(), COMMENTS), "--workers", 1)
    link = server.test_link("tiny") + "&PROLIFIC_PID=person0001"
    assert link.startswith(f"{public}/s/tiny?token=")

    with running(proxy, tmp_path, port, server.port):
        page, answers = new_page(ignore_https_errors=True), []
        page.route(f"{public}/**", lambda route: route.continue_())
        page.on("response", lambda response: answers.append((response.url, response.status)))
        page.on("requestfailed", lambda request: answers.append((request.url, 999)))
        participant = Participant(page).consent(link).go_until()
        run_path = page.url.partition(str(port))[2]
        assert run_path.startswith(f"{SUB_PATH}/r/")
        assert [url for url, status in answers if status >= 400] == []
        assert page.context.cookies() == []
        assert "responses.csv" in sign_in_and_download(
            page, daxlab("accounts", "add", "me").stdout.split()[-1]
        )
        assert [(each["path"], each["secure"]) for each in page.context.cookies()] == [
            (f"{SUB_PATH}/console", True)
        ]
        page.close()

        assert fetch(tmp_path, port, run_path, VISITORS_ADDRESS).getheader("Strict-Transport-Security")
        # With daxlab down the proxy has errors to report.
        server.stop()
        for path in (run_path, link.partition(str(port))[2]):
            assert fetch(tmp_path, port, path, VISITORS_ADDRESS).status == 502

    tables = exported()
    assert [(row["status"], row["recruiter"]) for row in tables["participants"]] == [("finished", "prolific")]
    assert [row["response_name"] for row in tables["responses"]] == [
        chose for *_, chose in participant.choices
    ]
    logs = server.errors + "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert (" GET 502 " if proxy is nginx else "serving initial configuration") in logs
    secrets = (VISITORS_ADDRESS, "person0001", run_path.rpartition("/")[2], "token=")
    assert [secret for secret in secrets if secret in logs] == []
