"""Stored runs as tidy tables, with their codebook."""

from .folder import export_study
from .tidy import TidyStudy

__all__ = ["TidyStudy", "export_study"]
