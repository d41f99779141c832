import re
import shutil

CHROMIUM = {
    "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
    # Headless Chromium otherwise lets sound start without a click, which no participant's does.
    "args": ["--autoplay-policy=document-user-activation-required"],
}
# The same engine without its window's own pages, which cost most of the CPU of a short test.
HEADLESS_SHELL = CHROMIUM | {
    "executable_path": shutil.which("chromium-headless-shell") or CHROMIUM["executable_path"]
}


def keep_to_loopback(context):
    context.route(re.compile(r"^(?!https?://127\.0\.0\.|blob:|file:)"), lambda route: route.abort())
