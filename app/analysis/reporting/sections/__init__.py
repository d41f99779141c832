"""The sections of a report. Each is a function from `ReportData` to parts, listed in `building.py`."""
