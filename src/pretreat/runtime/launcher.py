"""Running an analysis through the workflow, in a Snakemake process of its own."""

import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from pretreat.errors import RunFailed, UserError
from pretreat.runtime import resources, results_folder
from pretreat.runtime.analysis import Analysis, Request
from pretreat.runtime.results_folder import FAILURE, FRAME, LAUNCH, NOTICES, STATUS, WORK

LOG = f"{WORK}/snakemake.log"
_MOST_WARM = 8


class Watcher(NamedTuple):
    """Is told what was understood, and then how many of the jobs' outputs exist."""

    planned: Callable[[list[tuple[str, str]]], None] = lambda facts: None
    progress: Callable[[int, int], None] = lambda done, total: None


class Ending(NamedTuple):
    published: bool
    """False if the arguments asked Snakemake for something other than a run."""
    notices: list[str]
    """Such as where the results of a different study went."""


@dataclass(frozen=True)
class Machine:
    """Where the jobs run."""

    cores: int | None = None
    arguments: Sequence[str] = ()
    """More arguments for Snakemake."""
    slurm: bool = False

    def __post_init__(self) -> None:
        if self.cores is not None and self.cores < 1:
            raise UserError("--cores must be at least 1.")

    @property
    def local(self) -> bool:
        parser = ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--executor", "-e", nargs="?")
        parser.add_argument("--profile", nargs="?", type=Path)
        given = parser.parse_known_args(self.arguments)[0]
        if given.profile and not given.executor:
            texts = [file.read_bytes() for file in given.profile.glob("config*.yaml")]
            return bool(texts) and not any(b"executor" in text for text in texts)
        return not self.slurm and given.executor in (None, "local")

    @property
    def count(self) -> int:
        return self.cores or resources.all_cores()

    def options(self) -> list[str]:
        """On a cluster, its profile decides how much runs at once."""
        words = ["--profile", str(workflow_home() / "profiles" / "slurm")] * self.slurm
        words += ["--cores", str(self.count)] if self.local or self.cores else []
        words += ["--resources", f"mem_mb={resources.megabytes_to_share()}"] * self.local
        return [*words, *self.arguments]


def workflow_home() -> Path:
    """The folder of the Snakefile: inside an installed package, or the root of a clone."""
    package = Path(__file__).parents[1]
    return package / "bundle" if (package / "bundle").exists() else package.parents[1]


def launch(
    command: str,
    analysis: Analysis,
    request: Request,
    out: Path,
    machine: Machine,
    watcher: Watcher,
    store_frame: Callable[[Path], None] | None = None,
) -> Ending:
    """Run what is missing. `store_frame` writes the data, if they are in no file yet."""
    results_folder.check_free(out, analysis.folder_kind)
    made = [folder for folder in (out / WORK, out, *out.parents) if not folder.exists()]
    (out / WORK).mkdir(parents=True, exist_ok=True)
    with results_folder.locked(out):
        shutil.rmtree(out / LAUNCH, ignore_errors=True)
        (out / LAUNCH).mkdir(exist_ok=True)
        if store_frame:
            store_frame(frame := out.resolve() / LAUNCH / FRAME)
            request = replace(request, settings=request.settings | {"data.path": frame})
        config = {"command": command, "output": ".", "tables_only": request.tables_only}
        machine_facts = {"cores": machine.count, "local": machine.local}
        config["launch"] = {"request": vars(request), "machine": machine_facts}
        (out / LAUNCH / "config.yaml").write_text(yaml.safe_dump(_plain(config), sort_keys=False))
        (out / NOTICES).touch()
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            process = _start(analysis.warm_modules(request.tables_only), out, machine, scratch)
            code, status = _wait(process, out, machine, watcher)
        error = _failure(out, code) if code else None
        with suppress(OSError):
            (out / LAUNCH / FRAME).unlink()
    if isinstance(error, UserError) and not status and made:
        _leave_no_trace(out, made)
    if error:
        raise error
    manifest = results_folder.read_manifest(out)
    published = bool(status) and status["identity"] == manifest.identity
    published = published and status["keys"].items() <= manifest.keys.items()
    if not published and not machine.arguments:
        raise RunFailed(f"Snakemake ended without the results. The log is {out / LOG}.")
    return Ending(published, (out / NOTICES).read_text("utf-8").splitlines())


def _plain(value: Any) -> Any:
    """What a Python caller gave, as YAML can hold it."""
    if isinstance(value, dict):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [*map(_plain, value)]
    if hasattr(value, "tolist"):
        return value.tolist()
    return value if type(value) in (bool, int, float, type(None)) else str(value)


def _start(
    modules: list[str], out: Path, machine: Machine, scratch: str
) -> subprocess.Popen[bytes]:
    home, out = workflow_home(), out.resolve()
    workers = min(machine.count, _MOST_WARM) if machine.local else 0
    environment = os.environ | resources.ONE_THREAD | {"PYTHONUTF8": "1", "PYTHONSAFEPATH": "1"}
    # Snakemake and matplotlib stop where they cannot write to the user's cache.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser())
    if os.name == "posix" and not _can_write(cache):
        environment |= dict.fromkeys(("XDG_CACHE_HOME", "MPLCONFIGDIR"), scratch)
    with (out / LOG).open("wb") as log:
        return subprocess.Popen(
            [
                *(sys.executable, "-m", "pretreat.runtime.child"),
                *(str(os.getpid()), str(workers), " ".join(modules)),
                *("--snakefile", home / "Snakefile", "--directory", out),
                *("--configfile", out / LAUNCH / "config.yaml"),
                *("--workflow-profile", home / "profiles" / "default"),
                "--nolock",  # the launcher holds a lock that needs no clearing after a kill
                "--drop-metadata",
                *machine.options(),
            ],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
        )


def _can_write(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.is_dir() and os.access(folder, os.W_OK)


def _wait(
    process: subprocess.Popen[bytes], out: Path, machine: Machine, watcher: Watcher
) -> tuple[int, dict[str, Any]]:
    """Snakemake's exit status, and what it said of its plan."""
    status: dict[str, Any] = {}
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05 + 1e-3 * len(status.get("outputs", ())))
            if not status and (out / STATUS).exists():
                status = json.loads((out / STATUS).read_bytes())
                watcher.planned(status["facts"])
            elif status:
                done = sum((out / WORK / name).exists() for name in status["outputs"])
                watcher.progress(done, len(status["outputs"]))
            if process.returncode is not None:
                return process.returncode, status
    except KeyboardInterrupt:
        # Snakemake got the interrupt too. On a cluster it has jobs to cancel.
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.2 if machine.local else 20)
        raise
    finally:
        process.kill()
        process.wait()


def _failure(out: Path, code: int) -> Exception:
    try:
        failure = json.loads((out / FAILURE).read_bytes())
    except (OSError, ValueError):
        lines = (out / LOG).read_text("utf-8", "replace").strip().splitlines()
        failure = {"mistake": code == 2, "message": "\n".join(lines[-1 if code == 2 else -6 :])}
        if code < 0:
            failure["message"] = f"Snakemake got signal {-code}, perhaps for lack of memory."
        elif shutil.disk_usage(out).free < 2**20:
            failure["message"] = "The disk is full."
    if failure["mistake"]:
        return UserError(failure["message"])
    return RunFailed(
        f"The run failed: {failure['message']}\nNo earlier results are lost, and the same "
        f"command resumes. The log is {out / LOG}."
    )


def _leave_no_trace(out: Path, made: list[Path]) -> None:
    """Of a first run that was refused."""
    for name in (WORK, ".snakemake"):
        shutil.rmtree(out / name, ignore_errors=True)
    with suppress(OSError):
        for folder in made[1:]:
            folder.rmdir()
