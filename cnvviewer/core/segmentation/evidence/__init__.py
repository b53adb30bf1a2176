"""What is segmented: log ratios, alleles, read counts or several samples."""
