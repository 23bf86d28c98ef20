"""A work folder in which a copy of a project runs, with a tree and a home folder of its own."""

import contextlib
import fcntl
import itertools
import os
import re
import shlex
import shutil
import site
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.findings import Finding, Status, refusal
from glasscore.projects.copying import Copier
from glasscore.projects.texts import code_of
from glasscore.projects.transcript import Transcript
from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import Child, run_program
from glasscore.runtime.record import Json
from glasscore.sdk.environment import Variables, variables_of
from glasscore.sdk.tree import make_tree, write_script
from glasscore.toolchain import cache_dir
from glasscore.toolchain.cache import key_of

# With these a script would use the user's own install, wrap its program in a profiler, or build somewhere else.
_NOT_INHERITED = re.compile(
    r"ASCEND_(?!CUSTOM_OPP_PATH).*|RUN_WITH_TOOLCHAIN|CAMODEL_LOG_PATH|BASH_ENV|MAKEFLAGS|CDPATH"
)
_PYTHON = """\
#!/bin/sh
{python} "$@"
status=$?
for word; do
    case $word in -c | -m) break ;; *.py) printf '%s %s\\n' "$status" "$PWD/$word" >>{log} && break ;; esac
done
exit $status
"""
# A script's time limit is meant for the chip, so the model gets a hundred times as long.
_TIMEOUT = """\
#!/bin/sh
case ${{1%s}} in '' | *[!0-9]*) ;; *) limit=${{1%s}}00 && shift && set -- "$limit" "$@" ;; esac
exec {timeout} "$@"
"""


class Workspace:
    def __init__(self, original: Path, options: RunOptions, work: Path) -> None:
        self.original = original
        self.options = options
        self.findings: list[Finding] = []
        self.launches: list[Json] = []
        self.command: list[str] = []  # The project's own, if one does everything
        self.exit_code: int | None = 0  # Of the first command that failed
        self._tools, self._python_log = work / "bin", work / "python.log"
        home = work / "home"
        self.root = make_tree(home / "Ascend")
        for name in ("include", "lib"):
            (home / name).mkdir()
        (home / ".bashrc").touch()  # Scripts read it for the variables of an install
        self.environment = self._make_environment(work)
        self._copier = Copier(original, work / "files", home)
        self.transcript = Transcript(self._copier.with_original_paths)
        self.folder = self.copy(original)
        self._deadline = time.monotonic() + options.timeout

    def copy(self, path: Path) -> Path:
        """Copies one of the user's files or folders. Returns where the copy is."""
        place = self._copier.copy(path)
        # Git keeps no empty folder, and scripts seldom make these.
        code = "".join(map(code_of, (*place.glob("*.sh"), *place.glob("*.py"), *place.glob("scripts/*.py"))))
        for name in ("input", "output"):
            if re.search(rf"(?<![\w/])(\./)?{name}/", code) and not re.search(rf"mkdir +(\./)?{name}\b", code):
                (place / name).mkdir(exist_ok=True)
        for name in set(re.findall(r"\bpython3(?:\.\d+){1,2}\b", code)):
            self._offer_python(name)
        return place

    def run(self, command: Sequence[str | Path], folder: Path | None = None) -> bool:
        """Whether it exited with 0. Its output passes through, and is kept for the verdict."""
        if not shutil.which(command[0], path=self.environment["PATH"]):
            advice = f"install {command[0]}"
            raise refusal("environment", f"the command {command[0]} was not found", advice)
        options = self.options
        if options.timeout:
            options = replace(options, timeout=max(self._deadline - time.monotonic(), 0.001))
        with self.transcript.recording() as output:
            child = Child(folder or self.folder, self.environment, output)
            outcome = run_program(list(map(str, command)), options, child)
        self.findings += outcome.findings
        self.launches += outcome.launches
        for line in (line for launch in outcome.launches for line in launch.get("sites", ()) if line):
            line["file"] = self._original_file(line["file"])
        if self.exit_code == 0:
            self.exit_code = outcome.exit_code
        return outcome.exit_code == 0 and Status.of(outcome.findings) in (Status.PASSED, Status.FAILED)

    def python_scripts(self) -> list[tuple[Path, int]]:
        """Each script that the project ran with `python3`, and its exit status."""
        lines = self._python_log.read_text(errors="surrogateescape").splitlines() if self._python_log.exists() else []
        matches = (re.fullmatch(r"(\d+) (?:.*/(?=/))?(/.*\.py)", line) for line in lines)
        return [(Path(match[2]), int(match[1])) for match in matches if match]

    def with_original_paths(self, finding: Finding) -> Finding:
        restore = self._copier.with_original_paths
        places = [replace(place, file=self._original_file(place.file)) for place in finding.locations]
        return replace(finding, message=restore(finding.message), help=restore(finding.help), locations=places)

    def _original_file(self, file: str) -> str:
        return self._copier.with_original_paths(os.path.normpath(file))

    def _offer_python(self, name: str) -> None:
        script = _PYTHON.format(python=shlex.quote(sys.executable), log=shlex.quote(str(self._python_log)))
        write_script(self._tools / name, script)

    def _make_environment(self, work: Path) -> dict[str, str]:
        tools = self._tools
        for name in ("python", "python3"):
            self._offer_python(name)
        if timeout := shutil.which("timeout"):
            write_script(tools / "timeout", _TIMEOUT.format(timeout=shlex.quote(timeout)))
        write_script(tools / "clear", "#!/bin/sh\n")
        inherited = {name: value for name, value in os.environ.items() if not _NOT_INHERITED.fullmatch(name)}
        # Beside Python are the cmake and ninja that pip installs.
        inherited["PATH"] = os.pathsep.join([str(tools), *os.get_exec_path(), str(Path(sys.executable).parent)])
        installed = {"CPATH": "include", "LIBRARY_PATH": "lib", "LD_LIBRARY_PATH": "lib"}
        search = Variables(prepended={name: str(work / "home" / folder) for name, folder in installed.items()})
        return variables_of(self.root).applied_to(search.applied_to(inherited)) | {
            "HOME": str(work / "home"),
            "GLASSCORE_CACHE_DIR": str(cache_dir()),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUNBUFFERED": "1",
            "LANGUAGE": "en",  # The verdict reads the messages of the shell and the linker
        }


@contextlib.contextmanager
def open_workspace(original: Path, options: RunOptions) -> Iterator[Workspace]:
    """Each run of a project gets the same path, so that the build cache knows its files. Runs at once take the next."""
    parent = cache_dir() / "work"
    if not re.fullmatch(r"[\w./+-]+", str(parent), re.ASCII):  # Few scripts quote their paths
        parent = Path(tempfile.gettempdir(), f"glasscore-work-{os.getuid()}")
    parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if parent.stat().st_uid != os.getuid():
        raise refusal("environment", f"{parent} belongs to another user", "remove it")
    for slot in itertools.count():
        work = parent.resolve() / f"{key_of(str(original))[:12]}-{slot}"
        with work.with_suffix(".lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            _remove(work)
            try:
                yield Workspace(original, options, work)
            finally:
                _remove(work)
            return


def _remove(work: Path) -> None:
    """Installers leave folders that cannot be written."""
    for parent, names, _ in os.walk(work):
        for folder in (Path(parent, name) for name in names):
            if not folder.is_symlink():
                folder.chmod(0o700)
    shutil.rmtree(work, ignore_errors=True)
