"""archresolve_cpu_variants(): one source, compiled for several CPUs, in one program.

`levels` chooses what to compile. `link` then edits the compiled objects so that they can stand side
by side, by this rule: only one level's code ever runs in a process. So each level keeps its own
functions and file-local data, and all else reaches them through the stubs of one dispatch object.
"""
