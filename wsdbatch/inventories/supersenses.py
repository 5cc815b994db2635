"""The 45 broad classes of WordNet's synsets, which are named after its lexicographer files."""

_NOUNS = """Tops act animal artifact attribute body cognition communication event feeling food group
location motive object person phenomenon plant possession process quantity relation shape state
substance time"""
_VERBS = """body change cognition communication competition consumption contact creation emotion
motion perception possession social stative weather"""

SUPERSENSES = (  # in the order of the files' numbers
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)
