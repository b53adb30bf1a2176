"""Probes, regions, edits and settings, and the few helpers that every other package uses."""
