"""The files of a lab's own web page that are served, and as what."""

TASK_FILE = "application/octet-stream"
"""What they are stored as, so that no browser runs one outside its task's sandbox."""

TASK_MANIFEST = "application/json"
"""What the list of a task's files is stored as. It is never served."""

# Listed here, since the standard library's list differs from one machine to the next.
WEB_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".ogv": "video/ogg",
    ".vtt": "text/vtt",
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    **{f".{name}": f"audio/{name}" for name in ("wav", "ogg", "flac", "aac")},
    **{f".{name}": f"video/{name}" for name in ("mp4", "webm")},
    **{f".{name}": f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")},
}
