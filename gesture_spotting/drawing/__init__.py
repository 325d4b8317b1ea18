"""Overlays, figures and pages."""
