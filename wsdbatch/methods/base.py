"""Everything that a method in another package needs, in one import."""

from wsdbatch.errors import StopRun, TryLater
from wsdbatch.inventories.base import Feature
from wsdbatch.methods.evidence import Answer, Evidence, Reason
from wsdbatch.methods.learner import Learner
from wsdbatch.methods.method import Method
from wsdbatch.methods.sampling import Supervised
from wsdbatch.methods.stages import Stage, Unit
from wsdbatch.methods.training import Training
from wsdbatch.methods.untrained import Untrained
from wsdbatch.methods.workspace import Arrays, Resources, Workspace

__all__ = [
    "Answer",
    "Arrays",
    "Evidence",
    "Feature",
    "Learner",
    "Method",
    "Reason",
    "Resources",
    "Stage",
    "StopRun",
    "Supervised",
    "Training",
    "TryLater",
    "Unit",
    "Untrained",
    "Workspace",
]
