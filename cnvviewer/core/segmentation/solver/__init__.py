"""The exact MAP segmentation (Eq. 4) of weighted cells."""
