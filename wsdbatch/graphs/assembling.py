"""Puts a graph together from its named parts."""

from functools import lru_cache

from wsdbatch.files.derived import derived
from wsdbatch.graphs.edges import VERSION, Edges, relation_pairs
from wsdbatch.graphs.gloss_links import gloss_links
from wsdbatch.graphs.pagerank import Graph
from wsdbatch.text.lexicon import Lexicon


@lru_cache(maxsize=4)
def assemble(
    lexicon: Lexicon, *more: Edges, relations: bool, glosses: bool, use_frequencies: bool
) -> Graph:
    """The inventory's own edges take some seconds to find, and so are kept beside its files."""
    own = lexicon.of_glosses
    synsets, pairs = derived(
        own.folder, f"relations.{VERSION}", lambda: relation_pairs(own.inventory)
    )
    parts = [Edges.of(pairs if relations else []), *more]
    if glosses:
        # Borrowed glosses are in English, so their words are WordNet's.
        parts.append(_kept_links(lexicon.base if own.inventory.borrows else own, use_frequencies))
    return Graph(synsets, Edges.joined(parts))


def _kept_links(lexicon: Lexicon, use_frequencies: bool) -> Edges:
    name = f"gloss-links{'' if use_frequencies else '-uncounted'}.{VERSION}"
    return Edges(
        *derived(lexicon.folder, name, lambda: gloss_links(lexicon, use_frequencies).arrays)
    )
