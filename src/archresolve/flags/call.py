"""One call of a compiler, as the words that it was started with."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .line import BY_OPTION, language_of

_TO_HOST = ("-Xcompiler", "--compiler-options")
_HOST_COMPILER = ("-ccbin", "--compiler-bindir")
_OUTPUT = ("-o", "--output-file", "--output")
_LANGUAGE = ("-x", "--x", "--language")
_OPTIONS_FILE = ("-optf", "--options-file")
NVCC_LIST = (
    "-arch",
    "--gpu-architecture",
    "-code",
    "--gpu-code",
    "-gencode",
    "--generate-code",
    "--gencode",
    "--arch",
)
# The options whose value may be the next word, if that could be taken for a flag or a source.
_VALUED = {
    *(_TO_HOST + _HOST_COMPILER + _OUTPUT + _LANGUAGE + _OPTIONS_FILE + NVCC_LIST),
    *"-D -U -I -L -B -MF -MT -MQ -MJ -include -include-pch -imacros -isystem -iquote".split(),
    *"-idirafter -isysroot --sysroot -target -mllvm --param -dumpbase -dumpbase-ext".split(),
    *"--pre-include --define-macro --dependency-target-name -run-args".split(),
    *"--linker-options --ptxas-options --nvlink-options --archive-options".split(),
}
_QUESTION = re.compile(
    r"--?(version|help.*|dump(full)?version|dumpmachine|dumpspecs|print-.*)|-V|-cc1.*"
)
_NO_CODE = {"-E", "-M", "-MM", "--preprocess", "--generate-dependencies", "-fsyntax-only"}
_NO_CODE |= {"--generate-nonsystem-dependencies", "-###", "--dryrun", "-dryrun"}
_PREPROCESSED = re.compile(r".*\.(h|hh|hpp|hxx|H|i|ii|S)")


class Option(NamedTuple):
    """One word, or an option and its value as two."""

    words: tuple[str, ...]
    holder: str = ""  # the response file or variable that it was read from
    spelling: str = ""  # as it stands there

    def __str__(self) -> str:
        return " ".join(self.words)

    def value_of(self, names: Sequence[str]) -> str | None:
        name, has_value, value = self.words[0].partition("=")
        if name not in names:
            return None
        return value if has_value else "".join(self.words[1:])

    @property
    def is_input(self) -> bool:
        return self.words[0] == "-" or not self.words[0].startswith(("-", "@"))

    @property
    def response_files(self) -> list[str]:
        if self.words[0].startswith("@"):
            return [self.words[0][1:]]
        listed = self.value_of(_OPTIONS_FILE)
        return listed.split(",") if listed else []

    @property
    def host_flags(self) -> str | None:
        """What is passed on for the host's side of a CUDA source."""
        return self.value_of((*_TO_HOST, "-Xarch_host"))


class Source(NamedTuple):
    name: str
    language: str  # as CMake names it


class Call(NamedTuple):
    options: tuple[Option, ...]
    is_nvcc: bool = False

    @classmethod
    def of(cls, words: Iterable[str], *, is_nvcc: bool) -> "Call":
        """``words`` are those after the compiler's name."""
        return cls(tuple(_options(words)), is_nvcc)

    @property
    def words(self) -> list[str]:
        return [word for option in self.options for word in option.words]

    @property
    def inputs(self) -> list[str]:
        return [option.words[0] for option in self.options if option.is_input]

    @property
    def is_question(self) -> bool:
        """Such as --version, where nothing is compiled or linked; or clang's inner -cc1 call."""
        asks = any(_QUESTION.fullmatch(option.words[0]) for option in self.options)
        return asks or not self.inputs

    @property
    def sources(self) -> list[Source]:
        sources, named = [], ""
        for option in self.options:
            word = option.words[0]
            if (value := option.value_of(_LANGUAGE)) is not None:
                named = value
            elif re.fullmatch(r"-x[a-z+-]+", word):
                named = word[2:]
            elif option.is_input:
                # nvcc's -x counts wherever it stands; gcc's only for the files after it.
                chosen = self._last(_LANGUAGE) if self.is_nvcc else named
                if language := _language(word, chosen):
                    sources.append(Source(word, language))
        return sources

    @property
    def writes_code(self) -> bool:
        """Not so for preprocessing, listing dependencies or a dry run."""
        return not any(option.words[0] in _NO_CODE for option in self.options)

    @property
    def is_torch_extension(self) -> bool:
        return "-DTORCH_API_INCLUDE_EXTENSION_H" in self.words

    @property
    def output(self) -> str:
        joined = (o.words[0][2:] for o in self.options if re.fullmatch(r"-o.*[./].*", o.words[0]))
        return self._last(_OUTPUT) or next(joined, "")

    @property
    def host_compiler(self) -> str:
        return self._last(_HOST_COMPILER)

    def text_of(self, is_wanted: Callable[[Option], bool]) -> str:
        return " ".join(str(option) for option in self.options if is_wanted(option))

    def with_options(self, options: Iterable[Option]) -> "Call":
        return self._replace(options=tuple(options))

    def with_first(self, words: Iterable[str]) -> "Call":
        """At the front, since nothing after `--` is an option."""
        return self.with_options([*_options(words), *self.options])

    def _last(self, names: Sequence[str]) -> str:
        values = (option.value_of(names) for option in reversed(self.options))
        return next((value for value in values if value is not None), "")


def _options(words: Iterable[str]) -> Iterator[Option]:
    rest = iter(words)
    for word in rest:
        takes_value = word in _VALUED or (word.startswith("-X") and "=" not in word)
        value = next(rest, None) if takes_value else None
        yield Option((word,) if value is None else (word, value))


def _language(name: str, chosen: str) -> str:
    if chosen not in ("", "none"):
        return BY_OPTION.get(re.sub("-(header|cpp-output|module)$", "", chosen), "")
    # A precompiled header or assembly has to see the macros that the sources see.
    # `gcc -E -` reads C.
    if name == "-" or _PREPROCESSED.fullmatch(name):
        return "C"
    return language_of(name)
