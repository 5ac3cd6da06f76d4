"""Writes the Parquet files in this folder, in the shapes of data sets on Hugging Face. It needs pyarrow."""

import pyarrow  # type: ignore
import pyarrow.parquet  # type: ignore


def tests(*pairs: tuple[str, str]) -> dict[str, list[str]]:
    return {"input": [pair[0] for pair in pairs], "output": [pair[1] for pair in pairs]}


table = pyarrow.table({
    "name": ["Sum", "Files", "Untested"],
    "description": ["Add.", "Copy.", "Guess."],
    "public_tests": [tests(("1 2\n", "3\n")), tests(), tests()],
    "generated_tests": [tests(("", "0\n"), ("é\n", "É\n")), tests(("a", "a")), None],
    "solutions": [{"language": [3], "solution": ["pass"]}, None, None],
    "cf_points": [500.0, float("nan"), float("inf")],
    "cf_tags": [["math"], [], None],
    "time_limit": [{"seconds": 1, "nanos": 500_000_000}, None, None],
    "memory_limit_bytes": [64 << 20, 0, None],
    "input_file": ["", "input.txt", None],
    "output_file": ["", "output.txt", None],
})
pyarrow.parquet.write_table(table, "snappy.parquet", row_group_size=2, store_schema=False, use_compliant_nested_type=False)
pyarrow.parquet.write_table(table, "zstd.parquet", compression="zstd", data_page_version="2.0", use_dictionary=False, store_schema=False)

cases = [{"type": "stdin_stdout", "input": "1 2\n", "output": "3\n", "fn_name": None}]
rows = pyarrow.table({"verification_info": [{"language": "cpp", "test_cases": cases * count} for count in (1, 2)]})
pyarrow.parquet.write_table(rows, "rows.parquet")
