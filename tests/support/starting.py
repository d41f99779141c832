"""The requests that a browser makes to start a study."""

from urllib.parse import urlsplit

from .participant import Participant


def requests_to_start(page, link):
    """The path of every request up to the first training trial, and of those for later blocks' stimuli.

    Requests that the browser's cache answers are among them.
    """
    paths = []
    page.on("request", lambda request: request.url[:4] == "http" and paths.append(urlsplit(request.url).path))
    with page.expect_response("**/loads") as opened:
        participant = Participant(page).consent(link)
    files = {file for block in opened.value.json()["blocks"] for file in block["view"].get("files", ())}
    participant.go_until("training-intro")
    before = len(paths)
    participant.go_until("training")
    for _ in range(1200):
        if files <= {file for path in paths for file in path.rpartition("/")[2].split(",")}:
            return paths[:before] + [path for path in paths[before:] if not path.endswith("/events")]
        page.wait_for_timeout(50)
    raise TimeoutError("The later blocks' stimuli were not fetched.")
