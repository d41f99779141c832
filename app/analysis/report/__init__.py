"""The report: one page with every analysis of the data at hand."""

from .building import build_report
from .page import Report

__all__ = ["Report", "build_report"]
