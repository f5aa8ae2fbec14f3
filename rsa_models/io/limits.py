"""The limits on the size of an input table."""

from rsa_models.exceptions import InputError

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000


def check_byte_count(byte_count: int, source: str) -> None:
    """Raise an `InputError` if `byte_count` is past the limit."""
    if byte_count > MAX_BYTES:
        raise InputError(f"{source}: {byte_count // 10**6} MB is past the limit of {MAX_BYTES // 10**6} MB.")


def check_table_size(row_count: int, cell_count: int, source: str) -> None:
    """Raise an `InputError` if `row_count` or `cell_count` is past its limit."""
    if row_count > MAX_ROWS:
        raise InputError(f"{source}: past the limit of {MAX_ROWS:,} rows.")
    if cell_count > MAX_CELLS:
        raise InputError(f"{source}: past the limit of {MAX_CELLS:,} cells. Delete the columns that are not needed.")
