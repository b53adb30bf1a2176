"""What the parents' samples say of a child's."""
