"""The Python half of the CMake module: the exchange, a project's model, edits and the audit."""
