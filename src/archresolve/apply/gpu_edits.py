"""Carrying out the GPU rules on a CMake project's texts."""

from collections.abc import Collection, Sequence

from ..base.notes import Note, ResolveError
from ..cuda.plan import CudaPlan
from ..cuda.toolkit import Toolkit
from ..flags import gpu_options, gpu_rules
from ..flags.goal import GpuGoal
from ..flags.gpu_options import GpuOptions
from ..flags.gpu_rules import Place, Rewritten
from . import compile_options
from .cmake_project import ARCHITECTURES, Key, Project, source_key, target_key
from .cmake_query import DIRECTORY, SOURCE, TARGET, Target


class GpuEdits:
    """After apply(), the attributes say what became of the targets that are built by default."""

    def __init__(
        self, project: Project, goal: GpuGoal, toolkit: Toolkit, unchosen: Collection[str]
    ) -> None:
        """``unchosen`` has the lists that no project wrote: ours, and CMake's default."""
        self._project, self._goal, self._toolkit, self._unchosen = project, goal, toolkit, unchosen
        self._done: set[Key] = set()
        self.notes: list[Note] = []
        self.uses_ours = False

    def apply(self, targets: Sequence[Target]) -> None:
        project = self._project
        for target in targets:
            if project.texts.get(target_key(target.name, ARCHITECTURES)) in self._unchosen:
                project.texts[target_key(target.name, ARCHITECTURES)] = ""
        lines = [line for line in project.built_lines(targets) if line.language == "CUDA"]
        lists = {gpu_options.read(line.target_flags) for line in lines}
        # CMake gives the device link only its own list, so the objects have to match that.
        is_separable = any(target.is_separable for target in targets)
        place = Place(
            "",
            is_project_wide=len({(frozenset(each.targets), each.keyword) for each in lists}) == 1,
            takes_flags=not (is_separable or self._toolkit.is_clang),
        )
        with_cuda = {line.target for line in lines}
        # Those whose notes count come first, since a text that they share is rewritten once.
        for target in sorted(targets, key=lambda target: target.name not in with_cuda):
            self._apply_to(target, place, counts=target.name in with_cuda)

    def _apply_to(self, target: Target, place: Place, *, counts: bool) -> None:
        project = self._project
        flags = project.target_flags(target, "CUDA")
        takes_one = target.takes_one_architecture or gpu_options.takes_one_target(flags)
        place = place._replace(name=f"the flags of {target.name}", takes_one_target=takes_one)
        for key in project.target_keys(target, "CUDA"):
            self._rewrite_text(key, target, place, counts)
        bare_sources = []
        sources = [source for source, language in project.sources(target) if language == "CUDA"]
        for source in sources:
            keys = project.source_keys(target, source)
            if not gpu_options.read(project.flags(keys, target, "CUDA")):
                bare_sources.append(source)
            for key in keys:
                self._rewrite_text(key, target, place._replace(is_project_wide=False), counts)

        key, own = target_key(target.name, ARCHITECTURES), project.architectures(target)
        in_flags = gpu_options.read(flags)
        if in_flags and not own and not self._adds_to_the_list(target, in_flags, own):
            project.texts[key] = "OFF"
        elif own is None and project.texts[key].upper() not in ("OFF", "FALSE", "0"):
            return
        elif own is None and len(bare_sources) < len(sources):  # each source has its own list
            for source in bare_sources:
                ours = self._flags_of(self._rewrite(GpuOptions(), place, counts))
                project.add_options(source_key(target, source), ours)
        elif own is not None or sources:
            place = place._replace(name=f"the CUDA_ARCHITECTURES of {target.name}")
            result = self._rewrite(own or GpuOptions(), place, counts)
            if result.targets != (own or GpuOptions()).targets and not self._stays(own):
                project.texts[key] = str(result.targets)
            options = compile_options.for_cuda([str(each) for each in result.from_ptx])
            project.add_options(target_key(target.name, "COMPILE_OPTIONS"), options)

    def _adds_to_the_list(
        self, target: Target, in_flags: GpuOptions, own: GpuOptions | None
    ) -> bool:
        """Whether flags such as -gencode for 90a were written to go with CMake's list."""
        only_suffixed = not in_flags.keyword and all(each.suffix for each in in_flags.targets)
        seeds = self._project.directories[target.directory].seeds_a_default
        return own is not None and only_suffixed and seeds

    def _stays(self, own: GpuOptions | None) -> bool:
        """`all` and `all-major` stay as words unless the user chose."""
        return own is not None and own.keyword.startswith("all") and not self._goal.is_chosen

    def _rewrite_text(self, key: Key, target: Target, place: Place, counts: bool) -> None:
        text = self._project.texts[key]
        own = gpu_options.read(text)
        if key in self._done or not own or key.scope not in (DIRECTORY, TARGET, SOURCE):
            return
        self._done.add(key)
        # Lists under several conditions cannot be put in one place.
        if own != gpu_options.read(self._project.flags([key], target, "CUDA")):
            return
        result = self._rewrite(own, place, counts)
        if self._stays(own) or (GpuOptions(result.targets) == own and not result.from_ptx):
            return
        flags = self._flags_of(result)
        if "$<IF:" in text:
            flags = [flag.replace(",", "$<COMMA>") for flag in flags]
        is_list = key.name.endswith("_OPTIONS")
        self._project.texts[key] = gpu_options.with_flags(text, flags, is_list=is_list)

    def _rewrite(self, own: GpuOptions, place: Place, counts: bool) -> Rewritten:
        try:
            result = gpu_rules.rewrite(own, self._goal, self._toolkit, place)
        except ResolveError:
            if counts:
                raise
            return Rewritten(own.targets)
        if counts:
            self.uses_ours |= result.is_ours
            known = {note.code for note in self.notes}  # the next target would say the same
            self.notes += (note for note in result.notes if note.code not in known)
        return result

    def _flags_of(self, result: Rewritten) -> list[str]:
        flags = CudaPlan(result.targets, "", self._toolkit).gencode_flags
        return [*flags, *map(str, result.from_ptx)]
