"""What the console's editor knows about study files. Nothing here loads one, so a web worker may use it.

`gallery.py` has the studies to start from, `forms.py` describes a form for every declared key, and `edits.py`
changes a file's text as a form asks. A draft's files are kept by `store/console/drafts.py`. `starting.py`
uses the same parts to copy a study for `daxlab new`.
"""
