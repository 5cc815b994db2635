"""A run, as a worker sees it."""

from dataclasses import dataclass
from typing import Any, Self

from wsdbatch.common.checksums import sign
from wsdbatch.methods.method import Method
from wsdbatch.methods.registry import method_class


@dataclass(frozen=True, eq=False)
class Run:
    id: int
    dataset_id: int
    inventory: str
    pos: list[str]
    method_name: str
    method: Method
    signed: dict[str, Any]  # what its signature is the checksum of

    @classmethod
    def of(cls, row: Any) -> Self:
        """From a row of `runs`. This runs the method's own code, which may raise."""
        method = method_class(row.method)(**row.params)
        return cls(row.id, row.dataset_id, row.inventory, row.pos, row.method, method, row.signed)

    @property
    def overlaps_training(self) -> bool:
        """Whether some training instances are also scored, and must be left out."""
        return "left_out_of_training" in self.signed

    def artifact_signature(self, across_datasets: bool) -> str:
        """Its signature, less all that the artifact does not depend on."""
        params = self.signed["params"] | dict.fromkeys(self.method.answering_parameters)
        scored = {"dataset": None, "pos": None} if across_datasets else {}
        return sign(self.signed | {"params": params} | scored)
