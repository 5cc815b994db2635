"""Short names for runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from wsdbatch.errors import WsdError
from wsdbatch.methods.parameters import as_typed, parameters_of
from wsdbatch.methods.registry import method_class


def params_to_show(runs: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each run's parameters, less those that every run of its method leaves at the default."""
    defaults = [_defaults(run["method"], run["params"].get("recipe")) for run in runs]
    shown = {
        (run["method"], name)
        for run, its_defaults in zip(runs, defaults, strict=True)
        for name, value in run["params"].items()
        if its_defaults.get(name) != value
    }
    return [
        {k: v for k, v in sorted(r["params"].items()) if (r["method"], k) in shown} for r in runs
    ]


def label(params: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={as_typed(value)}" for name, value in params.items())


def _defaults(method: str, recipe: str | None) -> dict[str, Any]:
    try:
        cls = method_class(method)
    except WsdError:  # the run was imported, or its method is no longer here
        return {}
    declared = {name: one.default for name, one in parameters_of(cls).items()}
    return declared | dict(cls.recipes.get(recipe or "", {}))
