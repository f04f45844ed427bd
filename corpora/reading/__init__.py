"""Bytes to chunks of rows: sources, delimited text, workbooks, JSON and Parquet."""
