"""The views that users query. A change here needs a new revision, and may only add columns."""

from sqlalchemy import Connection, text

from wsdbatch.datasets.labels import OWN_TEXT
from wsdbatch.similarity.measures import VERSION
from wsdbatch.store.analysis_views import analysis_views
from wsdbatch.store.corpus_answers import BACKED_OFF, TIED
from wsdbatch.store.runs import RUN_STATE
from wsdbatch.store.view_columns import COLUMNS

# Own text has no scores, rather than scores of zero.
NO_CREDIT = f"(select 0 from datasets where dataset_id = runs.dataset_id and style <> '{OWN_TEXT}')"
# An unfinished run has no ratios, so it cannot pass for a finished one with a low score.
SCORES = """
    total, attempted, correct,
    case when run_state = 'done' then correct / nullif(attempted, 0) end as precision,
    case when run_state = 'done' then correct / total end as recall,
    case when run_state = 'done' then 2 * correct / (attempted + total) end as f1
"""
COUNTS = f"count(label) as attempted, coalesce(sum(credit), {NO_CREDIT}) as correct"

# In `all`, the id of a text begins with the name of the data set that it is from.
SOURCE = "case when item ~ '[.]d[0-9]+$' then split_part(item, '.', 1) else resources.name end"


# `offset 0` has each run's state worked out once, rather than wherever it is mentioned.
RUNS = f"""
    runs join jobs on jobs.id = job_id
    cross join lateral (select {RUN_STATE} as run_state offset 0) as states
"""
# The inventory's key for an answer, where its data set has another label for that sense.
KEY_OF_ANSWER = "select min(key) from jsonb_each_text(datasets.labels) where value = label"
# A key may mean something only with its word, as a dictionary's do, or be of a longer phrase.
_SENSES_WITH_KEY = "select synset from senses where inventory = runs.inventory and key = chosen.key"
SYNSET_OF_ANSWER = f"""coalesce(
    ({_SENSES_WITH_KEY} and lemma = instances.lemma order by pos <> instances.pos limit 1),
    ({_SENSES_WITH_KEY} limit 1)
)"""
# The answers of a row of `passage_answers`, and their ids.
IN_PASSAGE = """
    unnest(
        sentence_numbers, positions, starts, stops, lemmas, parts_of_speech, polysemies, labels,
        flags, reasons, confidences, candidate_lists, score_ends
    ) with ordinality as targets (
        sentence, position, first_character, last_character, lemma, pos, polysemy, label,
        flag, reason, confidence, candidate_list, score_end, place
    )
"""
CORPUS_ANSWERS = f"""
    passage_answers join runs on runs.id = run_id
    join passages on (passages.dataset_id, number) = (runs.dataset_id, passage)
    cross join {IN_PASSAGE}
"""
ID_IN_CORPUS = " || ".join(
    f"'{mark}' || lpad(({number})::text, greatest(length(({number})::text), 3), '0')"
    for mark, number in (
        ("d", "document_number"),
        (".s", "first_sentence + sentence"),
        (".t", "position"),
    )
)
ATTEMPTED_IN_CORPUS = """(
    select coalesce(sum(passage_answers.attempted), 0) from passage_answers where run_id = runs.id
)"""
ATTEMPTED = f"count(label) + {ATTEMPTED_IN_CORPUS} as attempted"
# The instances of a chunk. What its numbers count depends on the unit of its stage.
COUNTED_BY_UNIT = {
    "instance": "number",
    "word": "number",
    "sentence": "sentence",
    "document": "document_number",
}
INSTANCES_OF_CHUNK = " union all ".join(
    f"""
    select name, lemma, pos from instances
    where spec ->> 'unit' = '{unit}' and dataset_id = (spec ->> 'dataset_id')::int
        and {column} >= start and {column} < stop and spec -> 'pos' ? pos
    """
    for unit, column in COUNTED_BY_UNIT.items()
)


def scores_by(columns: str, condition: str = "true") -> str:
    return f"""
        select runs.id as run_id, counts.*
        from {RUNS} join resources on resources.id = dataset_id,
        lateral (
            select {columns}, {SCORES} from (
                select {columns}, count(*) as total, {COUNTS} from (
                    select lemma, pos, polysemy, gold_is_first, gold_was_seen, label, credit,
                        {SOURCE} as source
                    from instances left join answers on run_id = runs.id and instance = number
                    where dataset_id = runs.dataset_id and pos = any(runs.pos)
                    union all
                    select lemma, pos, polysemy, null, null, nullif(label, ''), null, resources.name
                    from passage_answers, {IN_PASSAGE} where run_id = runs.id
                ) as covered
                where {condition}
                group by {columns}
            ) as grouped
        ) as counts
    """


VIEWS = {
    "run_scores": (
        "A row for each run: one data set, one method, one value of each parameter",
        f"""
        select job_id, runs.id as run_id, resources.name as dataset, method, params,
            runs.pos as parts_of_speech, uses, signature, run_state as state, {SCORES}, inventory,
            runs.name
        from {RUNS}
        join resources on resources.id = dataset_id,
        lateral (
            select {ATTEMPTED}, coalesce(sum(credit), {NO_CREDIT}) as correct
            from answers where run_id = runs.id
        ) as counts
        """,
    ),
    "pos_scores": ("A row for each run and part of speech", scores_by("pos")),
    "word_scores": ("A row for each run and word", scores_by("lemma, pos")),
    "polysemy_scores": ("A row for each run and number of senses", scores_by("polysemy")),
    "source_scores": ("A row for each run and part of its data set", scores_by("source")),
    "first_sense_scores": ("Runs by whether the first sense is right", scores_by("gold_is_first")),
    "seen_scores": (
        "Runs by whether training showed a right sense",
        scores_by("gold_was_seen", "gold_was_seen is not null"),
    ),
    "grain_scores": (
        "A row for each run and grain; without a sense map, there is only the fine one",
        f"""
        select runs.id as run_id, grain, {SCORES}
        from {RUNS} join datasets using (dataset_id),
        lateral (
            select {ATTEMPTED}, coalesce(sum(credit), {NO_CREDIT}) as fine,
                coalesce(sum(coarse_credit), {NO_CREDIT}) as coarse,
                coalesce(sum(mixed_credit), {NO_CREDIT}) as mixed
            from answers where run_id = runs.id
        ) as sums,
        lateral (values ('fine', fine), ('coarse', coarse), ('mixed', mixed)) as g (grain, correct)
        where grain = 'fine' or groups <> '{{}}'
        """,
    ),
    "instance_results": (
        "A row for each instance that a run has dealt with",
        f"""
        select run_id, instances.name as instance, instances.lemma, instances.pos, label as answer,
            nullif(gold, '{{}}') as gold, credit as correct, backed_off, tied, polysemy,
            {SOURCE} as source, gold_is_first, gold_was_seen, reason, answers.details,
            document, start as char_start, stop as char_end, places.text as word,
            meaning.gloss, confidence, meaning.name as synset,
            (select array_to_string(texts, ' ') from sentences
             where sentences.dataset_id = runs.dataset_id
                and sentences.number = instances.sentence) as sentence
        from answers
        join runs on runs.id = run_id
        join resources on resources.id = runs.dataset_id
        join datasets on datasets.dataset_id = runs.dataset_id
        join instances on (instances.dataset_id, number) = (runs.dataset_id, answers.instance)
        left join places on (places.dataset_id, places.instance) = (runs.dataset_id, number)
        cross join lateral (select coalesce(({KEY_OF_ANSWER}), label) as key offset 0) as chosen
        left join synsets as meaning
            on meaning.inventory = runs.inventory and meaning.id = {SYNSET_OF_ANSWER}
        union all
        select run_id, {ID_IN_CORPUS}, lemma, targets.pos, nullif(label, ''), null, null,
            flag & {BACKED_OFF} > 0, flag & {TIED} > 0, polysemy, resources.name, null, null,
            nullif(reason, ''), nullif(passage_answers.details -> (place::int - 1), 'null'),
            document, (start + first_character)::int, (start + last_character)::int,
            substr(
                sentences[sentence + 1], first_character - sentence_starts[sentence + 1] + 1,
                last_character - first_character
            ),
            meaning.gloss, nullif(confidence, 'NaN')::numeric::float8, meaning.name,
            btrim(sentences[sentence + 1], E' \\t\\r\\n')
        from {CORPUS_ANSWERS}
        join resources on resources.id = runs.dataset_id
        left join synsets as meaning on meaning.inventory = runs.inventory and meaning.id = (
            select synset from senses
            where (inventory, key, senses.lemma) = (runs.inventory, label, targets.lemma)
            order by senses.pos <> targets.pos limit 1
        )
        """,
    ),
    "candidate_scores": (
        "A row for each sense that a run has given a score in each instance",
        f"""
        select run_id, instances.name as instance, sense, score
        from answers
        join runs on runs.id = run_id
        join instances on (instances.dataset_id, number) = (runs.dataset_id, answers.instance)
        join candidate_lists as lists
            on (lists.dataset_id, lists.id) = (runs.dataset_id, candidate_list),
        unnest(labels, scores) as candidates (sense, score)
        union all
        select run_id, {ID_IN_CORPUS}, sense, score
        from {CORPUS_ANSWERS}
        join candidate_lists as lists
            on (lists.dataset_id, lists.id) = (runs.dataset_id, candidate_list),
        unnest(lists.labels, scores[score_end - cardinality(lists.labels) + 1 : score_end])
            as candidates (sense, score)
        """,
    ),
    "sense_counts": (
        "A row for each run, word, and sense that the run has given it",
        """
        select run_id, lemma, pos, sense, answered,
            answered / sum(answered) over (partition by run_id, lemma, pos)::float8 as share,
            correct, confidence, gloss
        from (
            select run_id, lemma, pos, answer as sense, count(*) as answered,
                sum(correct) as correct, avg(confidence) as confidence, min(gloss) as gloss
            from instance_results where answer is not null group by run_id, lemma, pos, answer
        ) as counts
        """,
    ),
    "failures": (
        "A row for each instance of each run, or part of a build, that a job has given up on",
        f"""
        select chunks.job_id, stages.name as stage, instances.name as instance, lemma, pos,
            attempts, error, run_id, traceback
        from chunks join stages on (stages.job_id, stages.number) = (chunks.job_id, stage)
        left join unnest(run_ids) as run_id on true
        left join lateral ({INSTANCES_OF_CHUNK}) as instances on true
        where state = 'failed'
        """,
    ),
    "llm_usage": (
        "A row for each run of llm, with what it has paid for; stored replies cost nothing",
        """
        select job_id, runs.id as run_id, params ->> 'model' as model, calls, prompt_tokens,
            completion_tokens
        from runs, lateral (
            select coalesce(sum(amount) filter (where what = 'calls'), 0)::bigint as calls,
                coalesce(sum(amount) filter (where what = 'prompt_tokens'), 0)::bigint
                    as prompt_tokens,
                coalesce(sum(amount) filter (where what = 'completion_tokens'), 0)::bigint
                    as completion_tokens
            from run_usage where run_id = runs.id
        ) as used
        where method = 'llm'
        """,
    ),
    "word_senses": (
        "A row for each sense of each inventory",
        """
        select lemma, pos, number as sense_number, key as sense, frequency, gloss,
            synsets.name as synset, senses.inventory
        from senses join synsets on (synsets.inventory, synsets.id) = (senses.inventory, synset)
        """,
    ),
    "sense_similarities": (
        "The cached similarities; measures are symmetric, but a pair may be here one way only",
        f"""
        select measure, first.key as key1, second.key as key2, score,
            first.lemma as lemma1, second.lemma as lemma2, first.inventory
        from senses as first cross join lateral (
            select distinct measure, other, score
            from similarity_rows, unnest(others, scores) as pairs (other, score)
            where (inventory, synset) = (first.inventory, first.synset) and version = {VERSION}
        ) as pairs
        join senses as second on (second.inventory, second.synset) = (first.inventory, other)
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
    **analysis_views(SCORES),
}


def replace_views(connection: Connection) -> None:
    """In place, so that users' own views and grants on them stay."""
    for name, (comment, query) in VIEWS.items():
        connection.execute(text(f"create or replace view {name} as {query}"))
        connection.execute(text(f"comment on view {name} is '{comment}'"))
        for column in connection.execute(text(f"select * from {name} limit 0")).keys():  # noqa: SIM118
            connection.execute(text(f"comment on column {name}.{column} is '{COLUMNS[column]}'"))
