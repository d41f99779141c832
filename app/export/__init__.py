"""Stored runs as tidy tables, with their codebook."""

from .destinations import Layout, export_study
from .tidy import TidyStudy

__all__ = ["Layout", "TidyStudy", "export_study"]
