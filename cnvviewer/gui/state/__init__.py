"""What the window shows and edits, and the worker that segments it."""
