"""One model of copy numbers: the copies of each allele, and the share of cells, of each segment."""
