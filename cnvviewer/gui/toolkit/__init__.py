"""Colours, preferences, background tasks and small widgets, which know no sample."""
