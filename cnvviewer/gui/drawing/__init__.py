"""Drawing code that the window and the figures share."""
