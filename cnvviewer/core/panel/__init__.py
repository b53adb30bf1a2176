"""A panel of normals: the noise that samples of one platform share, and its removal."""
