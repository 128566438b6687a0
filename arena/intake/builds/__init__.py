"""Builds source in a compiled language, inside the sandbox.

The command lines are fixed. No Makefile, `build.rs`, annotation processor or cgo runs, so none of an entrant's code
does. A compiler still reads whatever the source names, as with `#include`, which is why it needs the sandbox.
"""
