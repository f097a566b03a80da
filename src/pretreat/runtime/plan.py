"""What the workflow needs of any analysis: its data, and the parts that become its results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pretreat.catalogue.configured import ConfiguredStep
from pretreat.data.dataset import Dataset
from pretreat.data.describe import describe
from pretreat.engine.code import versions
from pretreat.errors import UserError
from pretreat.io.size_limits import memory_limit
from pretreat.runtime import keys, resources, results_folder
from pretreat.runtime.results_folder import FRAME, WORK


class PreparedData:
    """The data files, and the parsed copy of them that the rule `prepare` stores for all jobs.

    The matrix is named by its values alone, so that it outlasts a new label or target.
    """

    def __init__(
        self,
        out: Path,
        files: list[Path],
        settings: Any,
        read: Callable[[], Dataset],
        layout: dict[str, Any] | None = None,
    ) -> None:
        """`settings` and the given `layout` keys are all that decides, besides the files, what
        `read` gives. The whole layout names the folder, so giving what was found is no change.
        """
        self.hashes = keys.of_files(files)
        self.contents = [(Path(name).name, each) for name, each in self.hashes.items()]

        def folder_for(layout: dict[str, Any]) -> str:
            parts = self.contents, settings, sorted(layout.items()), keys.READING.key
            return f"data-{keys.key(*parts)}"

        self.alias = folder_for(layout or {})
        """What the folder would be called by the given keys. A file in it has this name."""

        def folder_of(dataset: Dataset) -> str:
            """Samples that are files are found again by their paths, so those count too."""
            named = dataset.axis.items and dataset.axis.items.files
            places = {"paths": [[*self.hashes], named]} if named else {}
            return folder_for((layout or {}) | dataset.layout | places)

        marks = [*(out / WORK).glob(f"data-*/{self.alias}"), out / WORK / self.alias / self.alias]
        for note in (mark.with_name("matrix.txt") for mark in marks):
            self.matrix = note.read_text("ascii") if note.exists() else ""
            if (out / WORK / self.matrix).is_file():
                self.dataset = load_dataset(note.parent, out / WORK / self.matrix)
                items = self.dataset.axis.items
                if not (items and items.files):
                    break
                if folder_of(self.dataset) == note.parent.name and items.unchanged():
                    break
        else:
            self.dataset = read()
            self.matrix = f"matrix-{keys.key(keys.of_array(self.dataset.x))}.npy"
        self.folder = folder_of(self.dataset)

    @property
    def files(self) -> list[str]:
        """As inputs. Snakemake would take a name with braces or angle brackets for a pattern."""
        return [name for name in self.hashes if not {"{", "<"} & set(name)]

    def save(self, dataset: str, matrix: str) -> None:
        with results_folder.building(dataset) as scratch:
            self.dataset.save(scratch / "dataset.zip", matrix)
            (scratch / "matrix.txt").write_text(self.matrix, "ascii")
            (scratch / self.alias).touch()
        # Mapped, the matrix is shared with the jobs.
        self.dataset = load_dataset(dataset, matrix)


def load_dataset(folder: str | Path, matrix: str | Path) -> Dataset:
    return Dataset.load(Path(folder, "dataset.zip"), matrix)


@dataclass(kw_only=True)
class Plan:
    """An analysis adds what its own rules need."""

    out: Path
    """The results folder."""
    data: PreparedData
    config: dict[str, Any]
    """The study file with every default written out. It has a section `data`."""
    parts: dict[str, str]
    """By name, the folders under `work` whose files become the results."""
    numbers: Any = None
    """The keys of its numbers, where more than the data and the config decide them."""
    seed: int = 0
    notes: list[str] = field(default_factory=list)
    extractors: dict[str, ConfiguredStep] = field(default_factory=dict)
    """By wildcard, the steps that take features from files or texts."""

    @property
    def megabytes(self) -> int:
        """For its largest job."""
        return resources.megabytes_for(self.data.dataset.x.size)

    @property
    def outputs(self) -> list[str]:
        """What its jobs write under `work`, by which progress is counted."""
        features = (f"{name}.features" for name in self.extractors)
        return [self.data.folder, self.data.matrix, *features, *self.parts.values()]

    @property
    def working_files(self) -> set[str]:
        """All in `work` that is still of use to it."""
        return {output.partition("/")[0] for output in self.outputs}

    def jobs_at_once(self, cores: int, local: bool) -> int:
        """If this machine is to run them and cannot hold the largest, refuse."""
        if not local:
            return cores
        if (needed := self.megabytes) > (machine := memory_limit() / 1e6):
            raise UserError(
                f"A job of this study needs about {needed / 1e3:,.1f} GB, and this machine has "
                f"{machine / 1e3:,.1f} GB. Narrow the bands with data.keep, list fewer reductions, "
                "models or settings, or run it on a cluster."
            )
        return min(cores, max(1, resources.megabytes_to_share() // needed))

    def facts(self, cores: int) -> list[tuple[str, str]]:
        """What was understood, and what is to be done."""
        return describe(self.data.dataset)

    @cached_property
    def frame(self) -> Path | None:
        """The file of a DataFrame. It has no other home, so it is kept with the results."""
        path = self.config["data"]["path"]
        return Path(path) if isinstance(path, str) and Path(path).name == FRAME else None

    @cached_property
    def recorded(self) -> dict[str, Any]:
        """The contents of study.yaml."""
        layout = self.data.dataset.layout
        given = {key: value for key, value in self.config["data"].items() if key not in layout}
        return self.config | {"data": given | layout | ({"path": FRAME} if self.frame else {})}

    @cached_property
    def provenance(self) -> dict[str, Any]:
        hashes = self.data.hashes
        return {
            "data": {FRAME if Path(f) == self.frame else f: each for f, each in hashes.items()},
            "code": keys.EVERYTHING.key,
            "versions": versions(("pretreat", *keys.EVERYTHING.libraries)),
            "seed": self.seed,
            "notes": self.data.dataset.notes + self.notes,
        }

    @cached_property
    def identity(self) -> str:
        """Results take the place of those with the same identity, and keep any others."""
        placeless = self.config | {"data": self.data.folder}
        return keys.key(placeless, self.numbers, self.provenance["versions"]["pretreat"])

    @cached_property
    def published(self) -> dict[str, str]:
        """The key of each part of the results, with the record that goes with them."""
        return self.parts | {"record": keys.key(self.recorded, self.provenance)}

    def is_published(self) -> bool:
        """Whether the results folder shows all of this already."""
        manifest = results_folder.read_manifest(self.out)
        return (
            manifest.identity == self.identity
            and self.published.items() <= manifest.keys.items()
            and all((self.out / n).exists() for p in self.published for n in manifest.files[p])
        )
