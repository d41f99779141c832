"""Novel objects: strange tools, assembled from parts and chosen for unlike silhouettes."""

from .objects import draw_objects

__all__ = ["draw_objects"]
