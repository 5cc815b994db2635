"""The views that users query. A change here needs a new revision, and may only add columns."""

from sqlalchemy import Connection, text

from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.similarity.measures import VERSION

# Own text has no scores, rather than scores of zero.
NO_CREDIT = (
    f"(select 0 from inventories where dataset_id = runs.dataset_id and style <> '{OWN_TEXT}')"
)
# An unfinished run has no ratios, so it cannot pass for a finished one with a low score.
SCORES = """
    total, attempted, correct,
    case when state = 'done' then correct / nullif(attempted, 0) end as precision,
    case when state = 'done' then correct / total end as recall,
    case when state = 'done' then 2 * correct / (attempted + total) end as f1
"""
COUNTS = f"count(label) as attempted, coalesce(sum(credit), {NO_CREDIT}) as correct"

# In `all`, the id of a text begins with the name of the data set that it is from.
SOURCE = "case when item ~ '[.]d[0-9]+$' then split_part(item, '.', 1) else resources.name end"


# The WordNet 3.0 key that an answer stands for, where its data set spells it otherwise.
MEANING = """
    select min(key) from inventories, jsonb_each_text(spelling)
    where dataset_id = runs.dataset_id and value = label
"""


def scores_by(columns: str) -> str:
    return f"""
        select runs.id as run_id, counts.*
        from runs join jobs on jobs.id = job_id join resources on resources.id = dataset_id,
        lateral (
            select {columns}, {SCORES} from (
                select {columns}, count(*) as total, {COUNTS} from (
                    select *, {SOURCE} as source
                    from instances left join answers on run_id = runs.id and instance = number
                    where dataset_id = runs.dataset_id and pos = any(runs.pos)
                ) as covered
                group by {columns}
            ) as grouped
        ) as counts
    """


VIEWS = {
    "run_scores": (
        "A row for each run: one data set, one method, one value of each parameter",
        f"""
        select job_id, runs.id as run_id, resources.name as dataset, method, params,
            runs.pos as parts_of_speech, uses, signature, state, {SCORES}
        from runs
        join jobs on jobs.id = job_id
        join resources on resources.id = dataset_id,
        lateral (select {COUNTS} from answers where run_id = runs.id) as counts
        """,
    ),
    "pos_scores": ("A row for each run and part of speech", scores_by("pos")),
    "word_scores": ("A row for each run and word", scores_by("lemma, pos")),
    "polysemy_scores": ("A row for each run and number of senses", scores_by("polysemy")),
    "source_scores": ("A row for each run and part of its data set", scores_by("source")),
    "first_sense_scores": ("Runs by whether the first sense is right", scores_by("gold_is_first")),
    "seen_scores": ("Runs by whether training showed a right sense", scores_by("gold_was_seen")),
    "grain_scores": (
        "A row for each run and grain; without a sense map, the three are alike",
        f"""
        select runs.id as run_id, grain, {SCORES}
        from runs join jobs on jobs.id = job_id,
        lateral (
            select count(label) as attempted, coalesce(sum(credit), {NO_CREDIT}) as fine,
                coalesce(sum(coarse_credit), {NO_CREDIT}) as coarse,
                coalesce(sum(mixed_credit), {NO_CREDIT}) as mixed
            from answers where run_id = runs.id
        ) as sums,
        lateral (values ('fine', fine), ('coarse', coarse), ('mixed', mixed)) as g (grain, correct)
        """,
    ),
    "instance_results": (
        "A row for each instance that a run has dealt with",
        f"""
        select run_id, instances.name as instance, instances.lemma, instances.pos, label as answer,
            nullif(gold, '{{}}') as gold, credit as correct, backed_off, tied, polysemy,
            {SOURCE} as source, gold_is_first, gold_was_seen, reason, answers.details,
            document, start as char_start, stop as char_end, places.text as word,
            (select gloss from senses join synsets on synsets.id = synset
             where key = coalesce(({MEANING}), label))
        from answers
        join runs on runs.id = run_id
        join resources on resources.id = runs.dataset_id
        join instances on (instances.dataset_id, number) = (runs.dataset_id, answers.instance)
        left join places on (places.dataset_id, places.instance) = (runs.dataset_id, number)
        """,
    ),
    "failures": (
        "A row for each instance, or part of a build, that a job has given up on",
        """
        select chunks.job_id, task as stage, name as instance, lemma, pos, attempts, error
        from chunks join stages on (stages.job_id, stages.number) = (chunks.job_id, stage)
        left join instances on instances.number >= start and instances.number < stop
            and task <> 'encode sentences'
            and dataset_id = (select min(dataset_id) from runs where job_id = chunks.job_id)
        where state = 'failed'
        """,
    ),
    "word_senses": (
        "A row for each sense of WordNet 3.0",
        """
        select lemma, pos, number as sense_number, key as sense, frequency, gloss
        from senses join synsets on synsets.id = synset
        """,
    ),
    "sense_similarities": (
        "The cached similarities; measures are symmetric, but a pair may be here one way only",
        f"""
        select measure, first.key as key1, second.key as key2, score,
            first.lemma as lemma1, second.lemma as lemma2
        from senses as first, lateral (
            select distinct measure, other, score
            from similarity_rows, unnest(others, scores) as pairs (other, score)
            where synset = first.synset and version = {VERSION}
        ) as pairs
        join senses as second on second.synset = other
        """,
    ),
    "thesaurus_entries": (
        "A row for each word of a thesaurus and each of its neighbours",
        """
        select name as thesaurus, lemma, nullif(pos, '') as pos, rank, neighbour, weight
        from thesaurus_rows join resources on resources.id = thesaurus_id,
        unnest(neighbours, weights) with ordinality as listed (neighbour, weight, rank)
        """,
    ),
    "word_vectors": (
        "A row for each stored cell of each word space; cells that are not here are zero",
        """
        select name as space, word.lemma, dimension,
            (select lemma from space_rows
             where (details ->> 'dimensions_are_words')::boolean and space_id = word.space_id
                and number = dimension % (details ->> 'words')::int) as context,
            weight
        from space_rows as word join resources on resources.id = space_id,
        unnest(dimensions, weights) with ordinality as cells (place, weight, rank),
        coalesce(place, rank::int - 1) as dimension
        """,
    ),
}

COLUMNS = {
    "job_id": "The submission that the run is part of",
    "run_id": "The id of the run",
    "dataset": "The name of the data set that is scored",
    "method": "The name of the method",
    "params": "The value of every parameter, defaults included",
    "parts_of_speech": "The parts of speech that the run covers",
    "uses": "Whether the method rests on sense order, sense frequencies or tagged text",
    "signature": "SHA-256 of all that the answers depend on; equal signatures, equal answers",
    "state": "queued, running, done, failed or cancelled",
    "grain": "fine, coarse or mixed; the other views are at fine grain",
    "total": "Instances to answer",
    "attempted": "Instances that were given a sense",
    "correct": "Credit earned: 1 for each right answer; null for own text, as are the ratios",
    "precision": "correct / attempted; null until the run is done, or if nothing was attempted",
    "recall": "correct / total; null until the run is done",
    "f1": "Harmonic mean of precision and recall; null until the run is done",
    "lemma": "In lower case, with underscores between words",
    "pos": "Part of speech: n, v, a or r; null in a thesaurus that has none",
    "instance": "The id that the instance has in its data set",
    "answer": "The sense chosen; null for none",
    "gold": "The right senses, any one of which counts",
    "backed_off": "Whether the answer is the first sense, given for lack of evidence",
    "tied": "Whether several senses had the best score, so that the lowest sense number won",
    "polysemy": "How many senses the word has in WordNet 3.0",
    "source": "In `all`, the data set that the instance is from; otherwise the data set itself",
    "gold_is_first": "Whether the first sense in WordNet is right",
    "gold_was_seen": "Whether a right sense was in the training data; null if there was none",
    "reason": "Why there is no answer",
    "details": "What the method notes about the answer, such as the k that voting reached",
    "document": "In own text, the name or id of the document",
    "char_start": "In own text, how many characters of the document come before the word",
    "char_end": "The same for the end of the word, so that text[char_start:char_end] is the word",
    "word": "In own text, the word or expression as it is written",
    "stage": "The step of the job, such as train or score",
    "attempts": "How often it was tried",
    "error": "What went wrong the last time",
    "sense_number": "The rank of the sense among those of its word",
    "sense": "The sense key",
    "frequency": "How often the sense is tagged in the texts that WordNet counted",
    "gloss": "Definition and examples",
    "measure": "The name of the similarity measure",
    "key1": "A sense key of a word that was disambiguated",
    "key2": "A sense key of a word that it was compared with",
    "lemma1": "The lemma of key1",
    "lemma2": "The lemma of key2",
    "score": "The value of the measure",
    "thesaurus": "The name of the thesaurus",
    "rank": "The place of the neighbour in the entry, from 1",
    "neighbour": "A related lemma",
    "weight": "The strength of the relation; null in a thesaurus without weights",
    "space": "The name of the word space",
    "dimension": "Counted from 0; HAL has the words after a word, then those before it",
    "context": "The lemma that the dimension stands for; null if dimensions are not words",
}


def replace_views(connection: Connection) -> None:
    """In place, so that users' own views and grants on them stay."""
    for name, (comment, query) in VIEWS.items():
        connection.execute(text(f"create or replace view {name} as {query}"))
        connection.execute(text(f"comment on view {name} is '{comment}'"))
        for column in connection.execute(text(f"select * from {name} limit 0")).keys():  # noqa: SIM118
            connection.execute(text(f"comment on column {name}.{column} is '{COLUMNS[column]}'"))
