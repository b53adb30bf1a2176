"""Bounds far above real use, past which a file is refused before it fills the memory."""

PROBES_PER_SAMPLE = 50_000_000
VALUES_PER_FILE = 500_000_000
# Past this many, the rows are counted before more are kept, so that a refusal comes early.
VALUES_BEFORE_COUNTING = 40_000_000
NAMES_PER_COLUMN = 1_000_000
COLUMNS = 50_000
LINE_LENGTH = 8 << 20
TEXT_SIZE = 32 << 30
# The largest ratio of unpacked to compressed size. Real tables have 3 to 20.
EXPANSION = 100
EXPANSION_ALLOWANCE = 16 << 20
WORKBOOK_SIZE = 1 << 30
PREAMBLE_LINES = 500_000
PREAMBLE_SIZE = 64 << 20
