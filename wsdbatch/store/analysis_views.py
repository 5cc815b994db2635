"""The views for error analysis. They hold for any run, since they ask nothing of its method."""

from itertools import pairwise

from wsdbatch.store.runs import RUN_STATE

BAND_STARTS = (0, 1, 6, 21, 101)  # of a sense's count in a training set
BANDS = (
    *(f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in pairwise(BAND_STARTS)),
    f"{BAND_STARTS[-1]}+",
)

# The senses of an answer, each with its weight. Only an imported answer can have several.
_ANSWERED = """jsonb_each_text(case
    when runs.signed ? 'answers' and answers.details ? 'weights' then answers.details -> 'weights'
    when label is not null then jsonb_build_object(label, 1)
end) as answered (sense, weight)"""
_ANSWERS_OF_RUN = """
    answers join instances on (instances.dataset_id, number) = (runs.dataset_id, instance)
"""
# What each instance of a run adds to the counts of a sense. A right answer counts for every gold
# sense, and a wrong one against the sense that was answered too.
SENSE_TALLIES = f"""
    select number, lemma, tally.* from {_ANSWERS_OF_RUN}, lateral (
        select distinct sense, credit as correct, credit as attempted, 1 as total
        from unnest(gold) as sense
        union all
        select sense, 0, weight::float8, 0 from {_ANSWERED} where sense <> all(gold)
    ) as tally
    where run_id = runs.id
"""


def _keys(dataset: str) -> str:
    """The inventory's key for each of a data set's labels, where the two differ."""
    pairs = f"jsonb_each_text({dataset}.labels)"
    return f"(select jsonb_object_agg(value, key order by key desc) as keys from {pairs})"


def _supersense(label: str) -> str:
    """A key may mean something only with its word, or be of a longer phrase."""
    return f"""(
        select supersense from senses
        join synsets on (synsets.inventory, synsets.id) = (senses.inventory, synset)
        where senses.inventory = datasets.inventory and key = coalesce(keys ->> {label}, {label})
        order by senses.lemma <> instances.lemma limit 1
    )"""


_BAND = f"(array{list(BANDS)})[width_bucket(sense_count, array{list(BAND_STARTS)})]"
# Labelled sentences with no part of speech teach each of them.
_ANY_POS = "(select details ? 'any_pos' from resources where id = training.dataset_id)"
TRAINING_COUNTS = f"""
    with taught as (
        select lemma, case when {_ANY_POS} then '' else pos end as pos, gold, count(*) as examples
        from instances where dataset_id = training.dataset_id group by 1, 2, 3
    ), of_words as (
        select lemma, pos, sum(examples) as examples from taught group by 1, 2
    ), of_senses as (
        select lemma, coalesce(keys ->> label, label) as key, sum(examples) as examples
        from taught, unnest(gold) as label, {_keys("training")} as keys group by 1, 2
    )
    select number, name, coalesce(max(of_words.examples), 0)::int as word_count,
        coalesce(sum(of_senses.examples), 0)::int as sense_count
    from (
        select number, name, lemma, case when {_ANY_POS} then '' else pos end as pos,
            coalesce(keys ->> label, label) as key
        from instances, unnest(gold) as label, {_keys("datasets")} as keys
        where dataset_id = datasets.dataset_id
    ) as scored
    left join of_words using (lemma, pos)
    left join of_senses using (lemma, key)
    group by number, name
"""
_WITH_TRAINING_SETS = """
    join datasets as training on training.inventory = datasets.inventory
    join resources as train on train.id = training.dataset_id
"""
GOLD_SUPERSENSES = f"""
    select number, {_supersense("gold[1]")} as supersense
    from instances, {_keys("datasets")} as keys where dataset_id = datasets.dataset_id
"""
# A right sense is right even where it has no supersense.
SUPERSENSE_CREDITS = f"""
    select number, label, case when credit = 1 then 1 else (
        select coalesce(sum(weight::float8), 0) from {_ANSWERED}
        where sense = any(gold) or {_supersense("sense")} in (
            select {_supersense("right_sense")} from unnest(gold) as right_sense
        )
    ) end as credit
    from {_ANSWERS_OF_RUN}, {_keys("datasets")} as keys
    where run_id = runs.id and credit is not null
"""
# Half of a run's answers would give another average, or leave out whole classes.
_FINISHED_RUNS = f"""
    (select runs.id, dataset_id, signed, 'done' as run_state from runs join jobs on jobs.id = job_id
     where {RUN_STATE} = 'done') as runs
    join datasets using (dataset_id)
"""
_COUNTS = "count(*) as total, count(label) as attempted, sum(credit) as correct"


def analysis_views(scores: str) -> dict[str, tuple[str, str]]:
    """`scores` has the columns that every view of scores ends with."""
    return {
        "training_counts": (
            "A row for each instance and each data set that could be trained on",
            f"""
            select resources.name as dataset, train.name as train, counts.name as instance,
                word_count, sense_count
            from datasets join resources on resources.id = dataset_id {_WITH_TRAINING_SETS},
            lateral ({TRAINING_COUNTS}) as counts
            """,
        ),
        "frequency_scores": (
            "A row for each finished run, training set, and band of frequency there",
            f"""
            select runs.id as run_id, train.name as train, word_was_seen, band, {scores}
            from {_FINISHED_RUNS} {_WITH_TRAINING_SETS},
            lateral (
                select word_count > 0 as word_was_seen, {_BAND} as band, {_COUNTS}
                from ({TRAINING_COUNTS}) as counts join answers on instance = number
                where run_id = runs.id group by 1, 2
            ) as counts
            """,
        ),
        "supersense_scores": (
            "A row for each finished run and gold supersense; any sense of that class is right",
            f"""
            select runs.id as run_id, supersense, {scores} from {_FINISHED_RUNS}, lateral (
                select supersense, {_COUNTS}
                from ({SUPERSENSE_CREDITS}) as credits
                join ({GOLD_SUPERSENSES}) as classes using (number)
                group by supersense
            ) as counts
            """,
        ),
        "gold_sense_scores": (
            "A row for each finished run and gold sense; the mean of f1 is the macro-F1",
            f"""
            select runs.id as run_id, lemma, sense, {scores} from {_FINISHED_RUNS}, lateral (
                select lemma, sense, sum(total) as total, sum(attempted) as attempted,
                    sum(correct) as correct
                from ({SENSE_TALLIES}) as tallies group by 1, 2 having sum(total) > 0
            ) as counts
            """,
        ),
        "seed_scores": (
            "A row for the finished runs of a job that differ only in their seed",
            """
            select job_id, array_agg(run_id order by run_id) as run_ids, dataset, scores.name,
                method, settings as params, count(*) as seeds, avg(f1) as mean_f1,
                stddev_samp(f1) as sd_f1
            from run_scores as scores, lateral (
                select jsonb_object_agg(key, case
                    when jsonb_typeof(value) = 'array' then runs.params -> key else value
                end) as settings
                from runs, jsonb_each(signed -> 'params') where id = run_id and key <> 'seed'
            ) as submitted
            where state = 'done' and scores.params ? 'seed'
            group by job_id, dataset, scores.name, method, settings having count(*) > 1
            """,
        ),
    }
