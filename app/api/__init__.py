"""What the commands do, as functions for notebooks. `daxlab` loads each on first use."""

from os import PathLike

Place = str | PathLike[str]
