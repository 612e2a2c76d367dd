"""The command line: one file for each command, each with `configure` and `run`."""
