"""What the command and the workflow need to know of an analysis, with no heavy import."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pretreat.runtime.plan import Plan


@dataclass(frozen=True)
class Request:
    """What a user asks of an analysis, before any of it is checked."""

    config: dict[str, Any]
    """The contents of a study file."""
    home: Path
    """Where its relative paths start."""
    source: str
    """What messages call it."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Values that replace the config's, by keys such as `data.target`, or just `target`."""
    tables_only: bool = False


class Listing(NamedTuple):
    """A table for the terminal. Without a heading, each row is a label and its text."""

    rows: list[tuple[str, ...]]
    heading: tuple[str, ...] = ()


@dataclass(frozen=True)
class Analysis:
    """A package that has `plan.plan(request, out)` and `terminal.conclusions(out)`. Its rules are
    in the file of the same name under workflow/rules."""

    package: str
    summary: str
    output: str
    """The default results folder."""
    tables: tuple[str, ...]
    """The results, besides report.html, that other workflows can ask for by name."""
    imports: tuple[str, ...] = ()
    """Modules that workers load while they wait for their first job."""
    page_imports: tuple[str, ...] = ()
    """More of them, unless only the tables are wanted."""
    variant_of: str = ""
    """The analysis whose results folders it may take over, and the other way round."""

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def folder_kind(self) -> str:
        return self.variant_of or self.name

    def headline(self, tables_only: bool) -> list[str]:
        return [*self.tables] if tables_only else ["report.html", *self.tables]

    def warm_modules(self, tables_only: bool) -> list[str]:
        return [*self.imports] if tables_only else [*self.imports, *self.page_imports]

    def plan(self, request: Request, out: Path) -> "Plan":
        """Check the request and its data, and lay out the work. Nothing is written."""
        return import_module(f"{self.package}.plan").plan(request, out)

    def conclusions(self, out: Path) -> list[str | Listing]:
        return import_module(f"{self.package}.terminal").conclusions(out)
