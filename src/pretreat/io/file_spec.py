"""The keys of a study's `data:` section that say which files to open, and how."""

import codecs
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_serializer,
    field_validator,
    model_validator,
)

from pretreat.errors import UserError
from pretreat.words import some

LAYOUT_KEYS = ("separator", "decimal", "samples_in", "header_row", "sheet")
"""The keys that are found from the file itself, unless the study gives them."""


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("YAML reads yes, no, true and false as switches: put the name in quotes")
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


Name = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]


class FileSpec(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: Path = Field(description="A table, an instrument file or a folder; or a list.")
    target_file: Path | None = Field(
        None, description="A second table, of targets and other columns, joined by id."
    )
    resample: bool = Field(
        False, description="Interpolate a folder's spectra to the axis of its first file."
    )
    ignore: Names = Field([], description="Columns that are never predictors; * is a wildcard.")
    missing: Names = Field([], description="More texts that mean an empty cell, such as n.d.")
    samples_in: Literal["rows", "columns", "long"] | None = Field(
        None, description="Whether each sample is a row, a column, or a row for each band (long)."
    )
    header_row: int | None = Field(
        None, ge=0, le=10_000, description="The line that holds the column names; 0 if none does."
    )
    separator: str | None = Field(
        None, description="The character between cells, or the word tab or space."
    )
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    encoding: str = Field("utf-8-sig", description="The encoding of text files, such as cp1252.")
    sheet: Name | None = Field(
        None, description="The sheet of a workbook, or the matrix of a MATLAB file."
    )
    channel: Name | None = Field(
        None, description="The column or block of an instrument's file, such as target."
    )
    block: Name | None = Field(
        None, description="Which of several sets of bands to read, by the text in its headers."
    )
    _hints: dict[str, Any] = {}
    _more_paths: tuple[Path, ...] = ()
    """Where `path` was given as a list: all after the first."""

    @model_validator(mode="wrap")
    @classmethod
    def _several_paths(cls, keys: Any, validate: Callable[[Any], Self]) -> Self:
        paths = keys.get("path") if isinstance(keys, dict) else None
        if not (paths and isinstance(paths, list | tuple)):
            return validate(keys)
        more = tuple(validate(keys | {"path": path}).path for path in paths[1:])
        spec = validate(keys | {"path": paths[0]})
        spec._more_paths = more
        return spec

    @field_serializer("path")
    def _as_given(self, path: Path) -> str | list[str]:
        return [*map(str, self.paths)] if self._more_paths else str(path)

    @property
    def paths(self) -> list[Path]:
        return [self.path, *self._more_paths]

    @property
    def wants_table(self) -> bool:
        """Whether the file is known to hold no spectra."""
        return False

    @property
    def wants_prose(self) -> bool:
        """Whether its cells are known to hold spaces and punctuation."""
        return False

    def each(self) -> list[Self]:
        """The same keys for each path alone."""
        specs = [self.model_copy(update={"path": path}) for path in self.paths]
        for spec in specs:
            spec._more_paths = ()
        return specs

    @field_validator("separator")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        value = value and {"tab": "\t", "\\t": "\t", "space": " "}.get(value, value)
        if value is not None and (len(value) != 1 or not value.isascii() or value in '"\r\n'):
            raise ValueError("give one character such as ';', or the word tab or space")
        return value

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, value: str) -> str:
        try:
            "a".encode(value)
        except LookupError:
            raise ValueError(f"'{value}' is not an encoding; try cp1252 or utf-16") from None
        return "utf-8-sig" if codecs.lookup(value).name == "utf-8" else value

    def for_other(self, path: Path, **keys: Any) -> Self:
        """The keys for another file, which may be laid out differently: see `settle`."""
        other = self.each()[0].model_copy(
            update={"path": path, **dict.fromkeys(LAYOUT_KEYS), **keys}
        )
        other._hints = {key: getattr(self, key) for key in LAYOUT_KEYS}
        return other

    def hint(self, key: str) -> Any:
        """For another file than the study's own, the study's value of a layout key."""
        return self._hints.get(key)

    def settle(self, key: str, doubt: str, among: Collection[Any] = ()) -> Any:
        """The hint on what a file leaves in doubt. Without one that fits, the doubt is refused."""
        if self.hint(key) is None or (among and self.hint(key) not in among):
            raise UserError(doubt)
        return self.hint(key)

    def choose_block(self, blocks: list[str], what: str) -> str:
        """The one that `block` names, or the only one."""
        for block in blocks:
            if self.block is not None and block.casefold() == self.block.casefold().strip(" _.-:"):
                return block
        if blocks == ["numbers"] or (self.block is None and len(blocks) == 1):
            return blocks[0]
        options = " or ".join(f"'{block}'" for block in blocks[:8])
        raise UserError(f"{self.path.name} has {what} {some(blocks)}. Set data.block to {options}.")

    def resolved(self, base: Path) -> Self:
        """A copy whose paths are absolute, taking relative ones from the folder `base`."""

        def absolute(path: Path) -> Path:
            return (base / path.expanduser()).resolve()

        lab = self.target_file and absolute(self.target_file)
        spec = self.model_copy(update={"path": absolute(self.path), "target_file": lab})
        spec._more_paths = tuple(map(absolute, self._more_paths))
        return spec

    def spectrum_files(self) -> list[Path]:
        """`path` itself, or the visible files in it, less the table of targets."""
        if not self.path.is_dir():
            return [self.path]
        table = self.target_file and self.target_file.resolve()
        files = [
            file
            for file in sorted(self.path.iterdir())
            if file.is_file() and not file.name.startswith((".", "~$")) and file.resolve() != table
        ]
        if not files:
            raise UserError(f"The folder {self.path} holds no files. Check data.path.")
        return files

    def files(self) -> list[Path]:
        """Every file whose bytes decide what is read."""
        if len(set(self.paths)) < len(self.paths):
            raise UserError(
                f"A file is listed twice (data.path): {some(p.name for p in self.paths)}."
            )
        for key, path in (
            *(("path", path) for path in self.paths),
            ("target_file", self.target_file),
        ):
            if path and not (path.is_file() or (key == "path" and path.is_dir())):
                raise UserError(f"There is no file {path}. Check its name (data.{key}).")
        files = [file for spec in self.each() for file in spec.spectrum_files()]
        return files + ([self.target_file] if self.target_file else [])


def source_name(path: str | list[str]) -> str:
    """What a page calls the data of a recorded study."""
    files = map(Path, _as_list(path))
    return some(("Python data" if file.suffix == ".frame" else file.name for file in files), 3)
