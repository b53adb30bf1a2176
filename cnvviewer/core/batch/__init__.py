"""Many samples on several workers, with resuming."""
