"""One small results folder of each kind, with long ids, and several targets or many classes."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from envi_files import save_envi
from simulate_lesions import write_lesions
from simulate_music import tune, write_wav
from support import make_spectra, spectra_table

import pretreat
from pretreat.example import genetics, minerals

X, AXIS, Y = make_spectra(rows=160, bands=50)
IDS = [f"Field_campaign_2024_north_plot_{at:03}_topsoil_dried_and_sieved" for at in range(160)]
TARGETS = {"organic carbon": Y, "clay & <silt>": Y**2 / 3}
TABLE = spectra_table(X, AXIS, **TARGETS).assign(id=IDS)
OILS = [f"Extra virgin olive oil of region {at} pressed in autumn" for at in range(10)]


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def study(out, made):
    grid = {"denoise": ["none"], "transform": ["none", "log", "msc", "snv"], "reduce": ["none"]}
    grid |= {"model": ["plsr", "ridge"], "scale": ["center", "auto"]}
    pretreat.run(TABLE[:50], [*TARGETS], grid=grid, folds=3, target_unit="%", out=out, cores=1)


def explore(out, made):
    table = TABLE.drop(columns=[*TARGETS]).assign(oil=OILS * 16)
    pretreat.explore(table, "oil", out=out, cores=1)


def check(out, made):
    new = TABLE[50:110].assign(date=pd.date_range("2025-01-01", periods=60))
    new["organic carbon"] += 0.6
    pretreat.check(made("study"), saved(new, out.with_suffix(".csv")), out=out, cores=1)


def transfer(out, made):
    first = TABLE[110:125]
    second = spectra_table(X[110:125] * np.linspace(1.3, 0.9, 50) + 0.02, AXIS).assign(
        id=IDS[110:125]
    )
    files = saved(first, out.with_name("first.csv")), saved(second, out.with_name("second.csv"))
    pretreat.transfer(made("study"), *files, out=out, cores=1)


def authentic(out, made):
    kinds = np.repeat(range(10), [52] + [12] * 9)
    x = X + 0.03 * np.maximum(kinds - 2, 0)[:, None] * (abs(np.arange(50) - 22) < 3)
    table = spectra_table(x, AXIS, oil=np.array(OILS)[kinds]).assign(id=IDS)
    grid = {"denoise": ["none"], "transform": ["none", "msc"]}
    pretreat.run(table, "oil", authentic=OILS[0], grid=grid, folds=3, out=out, cores=1)


def match(out, made):
    spectra = TABLE.drop(columns=[*TARGETS])
    pretreat.match(spectra[:40], spectra[20:150], out=out, cores=1)


def trial(out, made):
    pretreat.match(TABLE.drop(columns=[*TARGETS])[:20], out=out, cores=1)


def unmix(out, made):
    rng, bands = np.random.default_rng(5), minerals.WAVELENGTHS[::4]
    spectra = minerals.minerals(14, rng, bands)
    save_envi(out.with_name("cube.hdr"), minerals.mix(spectra[:4], rng, 36)[0], wavelength=bands)
    names = [f"Montmorillonite_standard_{at}_from_the_reference_library" for at in range(13)]
    minerals.save_spectra(library := out.with_name("library.csv"), names, spectra[1:], bands)
    pretreat.unmix(out.with_name("cube.hdr"), library=library, out=out, cores=1)


def mr(out, made):
    data = genetics.simulate(np.random.default_rng(0), genetics.DESIGNS["paper"], (45, 15, 3))[0]
    data.exposures[:] = [f"Cholesterol_esters_{name}_in_very_large_HDL" for name in data.exposures]
    pretreat.mr(genetics.as_table(data), "disease", out=out, cores=1)


def photos(out, made):
    write_lesions(folder := out.with_name("lesions"), each=12)
    grid = {"extract": ["colours"], "model": ["plsda", "knn", "lssvm", "svm", "lda", "logistic"]}
    pretreat.run(folder, grid=grid, folds=3, out=out, cores=1)


def recordings(out, made):
    for at in range(30):
        (folder := out.with_name("tunes") / OILS[at % 2]).mkdir(parents=True, exist_ok=True)
        write_wav(folder / f"{IDS[at]}.wav", tune(at, 2))
    grid = {"extract": ["mfcc", "gfcc"], "model": ["plsda", "knn", "lda"]}
    pretreat.run(folder.parent, grid=grid, folds=3, replicates="independent", out=out, cores=1)


def scene(out, made):
    minerals.write_example(out.parent)
    cube, labels = (str(out.with_name(f"minerals{end}.hdr")) for end in ("", "_classes"))
    study = {"data": {"path": cube, "labels": labels, "target": "class", "pixels": 600}}
    pretreat.run(study, preset="quick", out=out, cores=1)


KINDS = study, explore, check, transfer, authentic, match, trial, unmix, mr
KINDS += photos, recordings, scene


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """The results folder of a kind, by its name."""

    @cache
    def folder(kind):
        out = tmp_path_factory.mktemp(kind) / kind
        {build.__name__: build for build in KINDS}[kind](out, folder)
        return out

    return folder
