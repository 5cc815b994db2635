"""The relations between synsets, under the names that the Global WordNet Association uses."""

HYPERNYMS = ("hypernym", "instance_hypernym")
HYPONYMS = ("hyponym", "instance_hyponym")
HOLONYMS = ("holo_member", "holo_substance", "holo_part")
MERONYMS = ("mero_member", "mero_substance", "mero_part")
