"""The command line: argument parsing and printing only.

Commands import what they need when they run, so that `--help` loads no heavy library.
"""
