import shutil

CHROMIUM = {
    "executable_path": shutil.which("chromium") or shutil.which("chromium-browser"),
    # Headless Chromium otherwise lets sound start without a click, which no participant's does.
    "args": ["--autoplay-policy=document-user-activation-required"],
}


def keep_to_loopback(context):
    local = ("http://127.0.0.", "https://127.0.0.", "blob:", "file:")
    context.route(lambda url: not url.startswith(local), lambda route: route.abort())
