"""A run, as a worker sees it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from wsdbatch.common.checksums import sign
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import joined_uses
from wsdbatch.methods.registry import method_class
from wsdbatch.methods.training import TRAIN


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

    @property
    def inventory_of_stages(self) -> list[str]:
        """The name and checksum of the one that it learns in."""
        others = self.signed.get("other_inventories", {}) if self.method.learns_synsets else {}
        named: list[str] = others.get(TRAIN, self.signed["inventory"])
        return named

    def artifact_signature(self, across_datasets: bool) -> str:
        """Its signature, less all that the artifact does not depend on."""
        scored: dict[str, Any] = {}
        if across_datasets:
            scored = {"dataset": None, "pos": None}
            if "inventory" in self.signed:  # a run from before schema 0004 names none
                scored["inventory"] = self.inventory_of_stages
        signed = self.signed | {"params": self._params_of_stages} | scored
        if self.method.learns_synsets and across_datasets:
            signed.pop("other_inventories", None)
        return sign(signed)

    def signature_of(self, parameters: Sequence[str]) -> str:
        """Of the code, the inventory and these parameters alone."""
        values = asdict(self.method) | self.signed["resources"]
        common = [self.signed["code"], self.signed["libraries"], self.inventory_of_stages]
        uses = (use for name in parameters for use in joined_uses(name, values))
        return sign([common, {use: values[use] for use in uses}])

    @property
    def training_signature(self) -> str:
        """It is the same on any machine, whatever its libraries and its names for resources."""
        values = self._params_of_stages | self.signed["resources"]
        left_out = self.signed.get("left_out_of_training")
        return sign([self.signed["code"], self.inventory_of_stages, values, left_out])

    @property
    def _params_of_stages(self) -> dict[str, Any]:
        """As the workers have settled them, less any that the method has gained since."""
        answering = self.method.answering_parameters
        return {
            name: None if name in answering else getattr(self.method, name)
            for name in self.signed["params"]
        }
