"""A segmented sample and what is said about it: filters, copy numbers, notes and the table."""
