"""Decides which tool schemas a request carries."""

from stillroom.prefilter.prefilter import Filtered, Prefilter

__all__ = ["Filtered", "Prefilter"]
