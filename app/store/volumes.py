"""Refusing to keep data where it would vanish with its container."""

import re
from pathlib import Path

from ..errors import InputError

MOUNTS = Path("/proc/self/mountinfo")
_IN_MEMORY = ("tmpfs", "ramfs")
# Docker's and Podman's volumes without a name, and Kubernetes' emptyDir, go when their container does.
_UNNAMED = re.compile(r"/volumes/[0-9a-f]{64}/_data|kubernetes\.io~empty-dir")


def require_volume(folder: Path) -> None:
    source, mount_point, kind = _mount_of(folder.resolve())
    if mount_point == Path("/") or kind in _IN_MEMORY or _UNNAMED.search(source):
        raise InputError(
            f"{folder} would vanish with this container, and every response with it. Mount a named volume "
            f"there (docker run -v daxlab-data:{folder} ...), or set DATABASE_URL to a PostgreSQL database."
        )


def _mount_of(folder: Path) -> tuple[str, Path, str]:
    """Of the mounts above the folder, the deepest, and of those the latest. See proc_pid_mountinfo(5)."""
    above = []
    for line in MOUNTS.read_text(errors="surrogateescape").splitlines():
        fields = line.split(" ")
        mount_point = Path(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), fields[4]))
        if folder.is_relative_to(mount_point):
            above.append((fields[3], mount_point, fields[fields.index("-") + 1]))
    return max(reversed(above), key=lambda mount: len(mount[1].parts), default=("", Path("/"), ""))
