"""The command line.

Each command has a module of its name, in which `configure(parser)` adds the command's arguments and
`run(**options)` carries it out. Only the options that the user has given reach `run`.
"""
