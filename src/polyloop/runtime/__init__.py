"""Worker processes, Dask, progress and atomic files."""
