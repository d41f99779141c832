"""A lab's own task: a folder with a web page, played in a sandboxed frame.

`folder.py` stores the folder's files, which `web/own_tasks.py` serves with `static/own-task/bridge.js` put
into each page. The bridge tells the player of each trial, the player saves it in pieces like any event, and
`trials.py` puts the pieces together as rows.
"""

from .block import OwnTask

__all__ = ["OwnTask"]
