"""Find the real CUDA architectures and CPU flags for a build.

    plan = archresolve.resolve(cuda_features=["bf16"])
    plan.cuda.gencode_flags, plan.cpu.flags

The names in ``__all__`` are the public API. Every submodule is private.
"""

TYPE_CHECKING = False  # importing typing would cost more than the rest of this import
if TYPE_CHECKING:
    from .api import resolve
    from .base.notes import Note, ResolveError
    from .resolver.plan import Plan

__version__ = "0.1.0"
__all__ = ["Note", "Plan", "ResolveError", "__version__", "resolve"]

_HOMES = {
    "Note": "base.notes",
    "Plan": "resolver.plan",
    "ResolveError": "base.notes",
    "resolve": "api",
}

if not TYPE_CHECKING:
    # scikit-build-core imports this package for every build in the environment, so load late.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
