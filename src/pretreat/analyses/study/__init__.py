"""The study: every pipeline of a grid is cross-validated, compared and reported."""

from pretreat.runtime.analysis import Analysis

ANALYSIS = Analysis(
    __name__,
    summary="Run the default study on a data file, or the study that a YAML file describes.",
    output="results",
    tables=("leaderboard.csv", "summary.json"),
    imports=(
        f"{__name__}.jobs",
        "scipy.sparse.linalg",
        "scipy.special",
        "pretreat.numerics.smo_ready",
    ),
    page_imports=(f"{__name__}.page.jobs",),
)
