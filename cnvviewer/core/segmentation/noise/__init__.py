"""A sample's noise, and the test of a break against it."""
