"""Personalised PageRank: its walk, its graphs, and the method."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small_inventory import MONEY, RIVER
from support import TINY_KEY, TINY_XML, instance_of

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.errors import FileFormatError
from wsdbatch.graphs.edges import Edges
from wsdbatch.graphs.pagerank import Graph
from wsdbatch.graphs.reading import read_edges
from wsdbatch.methods.ppr import Ppr

DOG, CAT = "dog%1:05:00::", "cat%1:05:00::"


@given(st.integers(0, 10**6), st.sampled_from([0.3, 0.85]))
def test_the_ranks_are_those_of_the_equation_whichever_way_they_are_walked(seed, damping):
    draw, size = np.random.default_rng(seed), 30
    edges = Edges.of(draw.integers(size - 1, size=(120, 2)), draw.random(120) + 0.5)
    graph = Graph(np.arange(size, dtype=np.int32), edges)
    restarts = draw.dirichlet(np.full(size, 0.2), 70).astype(np.float32)
    nodes = draw.permutation(size)[:3]

    def lifts(rows):
        starts = np.arange(len(rows) + 1) * 3
        wanted = sparse.csr_array((np.ones(starts[-1]), np.tile(nodes, len(rows)), starts))
        return graph.lifts(sparse.csr_array(rows), wanted, damping).reshape(-1, 3)

    from_nodes, from_contexts = lifts(restarts), lifts(restarts[:2])
    assert from_nodes[:2] == pytest.approx(from_contexts, abs=1e-4, rel=1e-4)
    steps = graph.links.toarray() / graph.degrees
    steps += np.diag(1 - steps.sum(axis=0))  # the last synset has no edge
    ranks = np.linalg.solve(np.eye(size) - damping * steps, (1 - damping) * restarts.T).T
    found = from_nodes * graph.degrees[nodes] / graph.degrees.sum()
    assert found == pytest.approx(ranks[:, nodes], abs=0.01, rel=0.08)


def test_a_gloss_is_linked_to_the_sense_that_fits_it(lexicon):
    graph = Ppr(graph="glosses").graph_in(OfflineResources(lexicon))

    def weight(*keys):
        return graph.links[*graph.nodes([lexicon.inventory.sense(key).synset for key in keys])]

    # "an employee of a bank who receives and pays out money"
    assert weight("teller%1:18:00::", "bank%1:14:00::") > 0.5
    assert weight("teller%1:18:00::", "bank%1:17:01::") == 0


@pytest.mark.parametrize("settings", [{}, {"prior": "none"}, {"recipe": "ukb"}], ids=str)
def test_it_follows_the_context(small, settings):
    instances = [instance_of(text, "bank", "n") for text in ("a bank company", "bank of shore")]
    answers = Ppr.of(**settings).answer(instances, OfflineResources(small))
    assert [given.label for given in answers] == [MONEY, RIVER]
    assert sum(answers[0].scores.values()) == pytest.approx(1)


def test_with_no_context_only_a_prior_answers(small):
    bank, resources = [instance_of("the bank", "bank", "n")], OfflineResources(small)
    assert Ppr().answer(bank, resources)[0].label == RIVER
    assert Ppr(prior="none").answer(bank, resources)[0].reason == "no evidence"


def test_the_context_words_parts_add_up_to_the_walk(small):
    method, resources = Ppr(prior="none"), OfflineResources(small)
    instance = instance_of("money company bank shore", "bank", "n")
    parts = [one for one in method.explain(instance, resources) if one.sense == MONEY]
    assert max(parts, key=lambda one: one.amount).what == "company"
    (terms,) = method.terms([instance], resources)
    assert sum(one.amount for one in parts) == pytest.approx(np.exp(terms["walk"][1]), rel=1e-4)


@pytest.mark.parametrize(
    "table",
    [
        f"{DOG} {CAT} 2.5",
        f"My edges\r\n\r\nSource;Target;Relation;Weight\r\n{DOG};{CAT};chases;2,5\r\n",
        ",from,to,weight,year\n0,dog.n.01,cat.n.01,2.5,1999",
        "u:02084071-n v:02121620-n s:mine d:0 w:2.5",
    ],
)
def test_edges_as_users_write_them(lexicon, write, table):
    edges = read_edges([write("edges", table)], lexicon)
    assert (edges.ends.tolist(), edges.weights.tolist()) == ([[102084071, 102121620]], [2.5])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"{DOG},{CAT}\n{DOG},cat%1:05:99::", "line 2: 'cat%1:05:99::' is not a sense key"),
        (f"{DOG},{CAT},-1", "line 1: a weight is from 0"),
        (f"a,b,distance\n{DOG},{CAT},3", "line 2: name the column of weights"),
        ("dog,cat", "no line has two senses"),
    ],
)
def test_bad_edges_are_refused(lexicon, write, table, message):
    with pytest.raises(FileFormatError, match=message):
        read_edges([write("edges", table)], lexicon)


def test_a_users_edges_change_the_answer(wsd, write):
    wsd("dataset", "import", "walked", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    wsd("graph", "import", "frankfurters", write("e.csv", "dog%1:13:01::,bark%2:32:00::,500"))
    graphs = "graph=wordnet,wordnet+frankfurters"
    runs = wsd.rows("submit", "walked", "ppr", graphs, "prior=none", "--wait")
    assert [wsd.answers(run)[1]["answer"] for run in runs] == [DOG, "dog%1:13:01::"]
    assert "bark" in wsd.rows("explain", runs[1]["run_id"], "t1")[0]["evidence"]
    assert "syntagnet" in wsd("submit", "walked", "ppr", "graph=nothing", status=2).err


def test_its_scores_in_two_languages(wsd, mirror):
    runs = wsd.rows("submit", "semeval2007", "ppr", "graph=wordnet,wordnet+syntagnet", "--wait")
    assert [run["f1"] for run in runs] == pytest.approx([0.576, 0.600], abs=0.005)
    italian = wsd.run("semeval2015-it", "ppr")
    assert (italian["params"]["prior"], italian["f1"]) == (
        "synsets",
        pytest.approx(0.659, abs=0.005),
    )
