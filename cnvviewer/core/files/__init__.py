"""Writing files safely, and versioned documents."""
