SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.answers (
    run_id integer NOT NULL,
    instance integer NOT NULL,
    label text,
    tied boolean NOT NULL,
    backed_off boolean NOT NULL,
    reason text,
    details jsonb,
    gold_was_seen boolean,
    credit double precision,
    coarse_credit double precision,
    mixed_credit double precision
);
ALTER TABLE ONLY public.answers ALTER COLUMN run_id SET (n_distinct=1000);
CREATE TABLE public.build_parts (
    job_id integer NOT NULL,
    name text NOT NULL,
    number integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.build_parts ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.chunks (
    job_id integer NOT NULL,
    stage integer NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    token uuid,
    holder text,
    lease_until timestamp with time zone,
    error text,
    CONSTRAINT chunk_state CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text]))),
    CONSTRAINT only_leases_have_tokens CHECK (((state = 'running'::text) = (token IS NOT NULL)))
);
CREATE TABLE public.encoder_files (
    encoder_id integer NOT NULL,
    name text NOT NULL,
    part integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.encoder_files ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.encodings (
    encoder_id integer NOT NULL,
    key bytea NOT NULL,
    vector bytea NOT NULL
);
CREATE TABLE public.instances (
    dataset_id integer NOT NULL,
    number integer NOT NULL,
    name text NOT NULL,
    item text NOT NULL,
    lemma text NOT NULL,
    pos text NOT NULL,
    sentence integer NOT NULL,
    "position" integer NOT NULL,
    gold text[] NOT NULL,
    passage integer NOT NULL,
    polysemy integer NOT NULL,
    gold_is_first boolean,
    chance double precision NOT NULL,
    sentence_fingerprint bigint NOT NULL,
    passage_fingerprint bigint NOT NULL
);
CREATE TABLE public.runs (
    id integer NOT NULL,
    job_id integer NOT NULL,
    dataset_id integer NOT NULL,
    pos text[] NOT NULL,
    total integer NOT NULL,
    method text NOT NULL,
    params jsonb NOT NULL,
    uses text[] NOT NULL,
    signature text NOT NULL,
    signed jsonb NOT NULL,
    reused boolean DEFAULT false NOT NULL
);
CREATE TABLE public.stages (
    job_id integer NOT NULL,
    number integer NOT NULL,
    task text NOT NULL,
    spec jsonb NOT NULL,
    essential boolean NOT NULL
);
CREATE VIEW public.failures AS
 SELECT chunks.job_id,
    stages.task AS stage,
    instances.name AS instance,
    instances.lemma,
    instances.pos,
    chunks.attempts,
    chunks.error
   FROM ((public.chunks
     JOIN public.stages ON (((stages.job_id = chunks.job_id) AND (stages.number = chunks.stage))))
     LEFT JOIN public.instances ON (((instances.number >= chunks.start) AND (instances.number < chunks.stop) AND (stages.task <> 'encode sentences'::text) AND (instances.dataset_id = ( SELECT min(runs.dataset_id) AS min
           FROM public.runs
          WHERE (runs.job_id = chunks.job_id))))))
  WHERE (chunks.state = 'failed'::text);
COMMENT ON VIEW public.failures IS 'A row for each instance, or part of a build, that a job has given up on';
COMMENT ON COLUMN public.failures.job_id IS 'The submission that the run is part of';
COMMENT ON COLUMN public.failures.stage IS 'The step of the job, such as train or score';
COMMENT ON COLUMN public.failures.instance IS 'The id that the instance has in its data set';
COMMENT ON COLUMN public.failures.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.failures.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.failures.attempts IS 'How often it was tried';
COMMENT ON COLUMN public.failures.error IS 'What went wrong the last time';
CREATE TABLE public.inventories (
    dataset_id integer NOT NULL,
    style text NOT NULL,
    spelling jsonb NOT NULL,
    groups jsonb NOT NULL
);
CREATE TABLE public.jobs (
    id integer NOT NULL,
    title text NOT NULL,
    needs text NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    stage integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    served_at timestamp with time zone,
    finished_at timestamp with time zone,
    CONSTRAINT job_state CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE public.resources (
    id integer NOT NULL,
    kind text NOT NULL,
    namespace text NOT NULL,
    name text NOT NULL,
    checksum text,
    details jsonb NOT NULL
);
CREATE VIEW public.first_sense_scores AS
 SELECT runs.id AS run_id,
    counts.gold_is_first,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.gold_is_first,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.gold_is_first,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.gold_is_first) grouped) counts;
COMMENT ON VIEW public.first_sense_scores IS 'Runs by whether the first sense is right';
COMMENT ON COLUMN public.first_sense_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.first_sense_scores.gold_is_first IS 'Whether the first sense in WordNet is right';
COMMENT ON COLUMN public.first_sense_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.first_sense_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.first_sense_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.first_sense_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.first_sense_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.first_sense_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE VIEW public.grain_scores AS
 SELECT runs.id AS run_id,
    g.grain,
    runs.total,
    sums.attempted,
    g.correct,
        CASE
            WHEN (jobs.state = 'done'::text) THEN (g.correct / (NULLIF(sums.attempted, 0))::double precision)
            ELSE NULL::double precision
        END AS "precision",
        CASE
            WHEN (jobs.state = 'done'::text) THEN (g.correct / (runs.total)::double precision)
            ELSE NULL::double precision
        END AS recall,
        CASE
            WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * g.correct) / ((sums.attempted + runs.total))::double precision)
            ELSE NULL::double precision
        END AS f1
   FROM (public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id))),
    LATERAL ( SELECT count(answers.label) AS attempted,
            COALESCE(sum(answers.credit), (( SELECT 0
                   FROM public.inventories
                  WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS fine,
            COALESCE(sum(answers.coarse_credit), (( SELECT 0
                   FROM public.inventories
                  WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS coarse,
            COALESCE(sum(answers.mixed_credit), (( SELECT 0
                   FROM public.inventories
                  WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS mixed
           FROM public.answers
          WHERE (answers.run_id = runs.id)) sums,
    LATERAL ( VALUES ('fine'::text,sums.fine), ('coarse'::text,sums.coarse), ('mixed'::text,sums.mixed)) g(grain, correct);
COMMENT ON VIEW public.grain_scores IS 'A row for each run and grain; without a sense map, the three are alike';
COMMENT ON COLUMN public.grain_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.grain_scores.grain IS 'fine, coarse or mixed; the other views are at fine grain';
COMMENT ON COLUMN public.grain_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.grain_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.grain_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.grain_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.grain_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.grain_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE TABLE public.places (
    dataset_id integer NOT NULL,
    instance integer NOT NULL,
    document text NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.senses (
    key text NOT NULL,
    lemma text NOT NULL,
    pos text NOT NULL,
    number integer NOT NULL,
    synset integer NOT NULL,
    frequency integer NOT NULL
);
CREATE TABLE public.synsets (
    id integer NOT NULL,
    gloss text NOT NULL
);
CREATE VIEW public.instance_results AS
 SELECT answers.run_id,
    instances.name AS instance,
    instances.lemma,
    instances.pos,
    answers.label AS answer,
    NULLIF(instances.gold, '{}'::text[]) AS gold,
    answers.credit AS correct,
    answers.backed_off,
    answers.tied,
    instances.polysemy,
        CASE
            WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
            ELSE resources.name
        END AS source,
    instances.gold_is_first,
    answers.gold_was_seen,
    answers.reason,
    answers.details,
    places.document,
    places.start AS char_start,
    places.stop AS char_end,
    places.text AS word,
    ( SELECT synsets.gloss
           FROM (public.senses
             JOIN public.synsets ON ((synsets.id = senses.synset)))
          WHERE (senses.key = COALESCE(( SELECT min(jsonb_each_text.key) AS min
                   FROM public.inventories,
                    LATERAL jsonb_each_text(inventories.spelling) jsonb_each_text(key, value)
                  WHERE ((inventories.dataset_id = runs.dataset_id) AND (jsonb_each_text.value = answers.label))), answers.label))) AS gloss
   FROM ((((public.answers
     JOIN public.runs ON ((runs.id = answers.run_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id)))
     JOIN public.instances ON (((instances.dataset_id = runs.dataset_id) AND (instances.number = answers.instance))))
     LEFT JOIN public.places ON (((places.dataset_id = runs.dataset_id) AND (places.instance = instances.number))));
COMMENT ON VIEW public.instance_results IS 'A row for each instance that a run has dealt with';
COMMENT ON COLUMN public.instance_results.run_id IS 'The id of the run';
COMMENT ON COLUMN public.instance_results.instance IS 'The id that the instance has in its data set';
COMMENT ON COLUMN public.instance_results.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.instance_results.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.instance_results.answer IS 'The sense chosen; null for none';
COMMENT ON COLUMN public.instance_results.gold IS 'The right senses, any one of which counts';
COMMENT ON COLUMN public.instance_results.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.instance_results.backed_off IS 'Whether the answer is the first sense, given for lack of evidence';
COMMENT ON COLUMN public.instance_results.tied IS 'Whether several senses had the best score, so that the lowest sense number won';
COMMENT ON COLUMN public.instance_results.polysemy IS 'How many senses the word has in WordNet 3.0';
COMMENT ON COLUMN public.instance_results.source IS 'In `all`, the data set that the instance is from; otherwise the data set itself';
COMMENT ON COLUMN public.instance_results.gold_is_first IS 'Whether the first sense in WordNet is right';
COMMENT ON COLUMN public.instance_results.gold_was_seen IS 'Whether a right sense was in the training data; null if there was none';
COMMENT ON COLUMN public.instance_results.reason IS 'Why there is no answer';
COMMENT ON COLUMN public.instance_results.details IS 'What the method notes about the answer, such as the k that voting reached';
COMMENT ON COLUMN public.instance_results.document IS 'In own text, the name or id of the document';
COMMENT ON COLUMN public.instance_results.char_start IS 'In own text, how many characters of the document come before the word';
COMMENT ON COLUMN public.instance_results.char_end IS 'The same for the end of the word, so that text[char_start:char_end] is the word';
COMMENT ON COLUMN public.instance_results.word IS 'In own text, the word or expression as it is written';
COMMENT ON COLUMN public.instance_results.gloss IS 'Definition and examples';
CREATE TABLE public.job_resources (
    job_id integer NOT NULL,
    resource_id integer NOT NULL
);
ALTER TABLE public.jobs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.lemmas (
    lemma text NOT NULL,
    pos text NOT NULL
);
CREATE TABLE public.lexicon_files (
    name text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.models (
    signature text NOT NULL,
    lemma text NOT NULL,
    pos text NOT NULL,
    fold integer NOT NULL,
    resource_id integer NOT NULL,
    arrays bytea NOT NULL
);
ALTER TABLE ONLY public.models ALTER COLUMN arrays SET STORAGE EXTERNAL;
CREATE VIEW public.polysemy_scores AS
 SELECT runs.id AS run_id,
    counts.polysemy,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.polysemy,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.polysemy,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.polysemy) grouped) counts;
COMMENT ON VIEW public.polysemy_scores IS 'A row for each run and number of senses';
COMMENT ON COLUMN public.polysemy_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.polysemy_scores.polysemy IS 'How many senses the word has in WordNet 3.0';
COMMENT ON COLUMN public.polysemy_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.polysemy_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.polysemy_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.polysemy_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.polysemy_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.polysemy_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE VIEW public.pos_scores AS
 SELECT runs.id AS run_id,
    counts.pos,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.pos,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.pos,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.pos) grouped) counts;
COMMENT ON VIEW public.pos_scores IS 'A row for each run and part of speech';
COMMENT ON COLUMN public.pos_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.pos_scores.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.pos_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.pos_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.pos_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.pos_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.pos_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.pos_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
ALTER TABLE public.resources ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.resources_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW public.run_scores AS
 SELECT runs.job_id,
    runs.id AS run_id,
    resources.name AS dataset,
    runs.method,
    runs.params,
    runs.pos AS parts_of_speech,
    runs.uses,
    runs.signature,
    jobs.state,
    runs.total,
    counts.attempted,
    counts.correct,
        CASE
            WHEN (jobs.state = 'done'::text) THEN (counts.correct / (NULLIF(counts.attempted, 0))::double precision)
            ELSE NULL::double precision
        END AS "precision",
        CASE
            WHEN (jobs.state = 'done'::text) THEN (counts.correct / (runs.total)::double precision)
            ELSE NULL::double precision
        END AS recall,
        CASE
            WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * counts.correct) / ((counts.attempted + runs.total))::double precision)
            ELSE NULL::double precision
        END AS f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT count(answers.label) AS attempted,
            COALESCE(sum(answers.credit), (( SELECT 0
                   FROM public.inventories
                  WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
           FROM public.answers
          WHERE (answers.run_id = runs.id)) counts;
COMMENT ON VIEW public.run_scores IS 'A row for each run: one data set, one method, one value of each parameter';
COMMENT ON COLUMN public.run_scores.job_id IS 'The submission that the run is part of';
COMMENT ON COLUMN public.run_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.run_scores.dataset IS 'The name of the data set that is scored';
COMMENT ON COLUMN public.run_scores.method IS 'The name of the method';
COMMENT ON COLUMN public.run_scores.params IS 'The value of every parameter, defaults included';
COMMENT ON COLUMN public.run_scores.parts_of_speech IS 'The parts of speech that the run covers';
COMMENT ON COLUMN public.run_scores.uses IS 'Whether the method rests on sense order, sense frequencies or tagged text';
COMMENT ON COLUMN public.run_scores.signature IS 'SHA-256 of all that the answers depend on; equal signatures, equal answers';
COMMENT ON COLUMN public.run_scores.state IS 'queued, running, done, failed or cancelled';
COMMENT ON COLUMN public.run_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.run_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.run_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.run_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.run_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.run_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
ALTER TABLE public.runs ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW public.seen_scores AS
 SELECT runs.id AS run_id,
    counts.gold_was_seen,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.gold_was_seen,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.gold_was_seen,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.gold_was_seen) grouped) counts;
COMMENT ON VIEW public.seen_scores IS 'Runs by whether training showed a right sense';
COMMENT ON COLUMN public.seen_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.seen_scores.gold_was_seen IS 'Whether a right sense was in the training data; null if there was none';
COMMENT ON COLUMN public.seen_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.seen_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.seen_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.seen_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.seen_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.seen_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE UNLOGGED TABLE public.similarity_rows (
    measure text NOT NULL,
    version integer NOT NULL,
    synset integer NOT NULL,
    others integer[] NOT NULL,
    scores real[] NOT NULL
);
ALTER TABLE ONLY public.similarity_rows ALTER COLUMN others SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.similarity_rows ALTER COLUMN scores SET STORAGE EXTERNAL;
CREATE VIEW public.sense_similarities AS
 SELECT pairs.measure,
    first.key AS key1,
    second.key AS key2,
    pairs.score,
    first.lemma AS lemma1,
    second.lemma AS lemma2
   FROM public.senses first,
    (LATERAL ( SELECT DISTINCT similarity_rows.measure,
            pairs_1.other,
            pairs_1.score
           FROM public.similarity_rows,
            LATERAL UNNEST(similarity_rows.others, similarity_rows.scores) pairs_1(other, score)
          WHERE ((similarity_rows.synset = first.synset) AND (similarity_rows.version = 2))) pairs
     JOIN public.senses second ON ((second.synset = pairs.other)));
COMMENT ON VIEW public.sense_similarities IS 'The cached similarities; measures are symmetric, but a pair may be here one way only';
COMMENT ON COLUMN public.sense_similarities.measure IS 'The name of the similarity measure';
COMMENT ON COLUMN public.sense_similarities.key1 IS 'A sense key of a word that was disambiguated';
COMMENT ON COLUMN public.sense_similarities.key2 IS 'A sense key of a word that it was compared with';
COMMENT ON COLUMN public.sense_similarities.score IS 'The value of the measure';
COMMENT ON COLUMN public.sense_similarities.lemma1 IS 'The lemma of key1';
COMMENT ON COLUMN public.sense_similarities.lemma2 IS 'The lemma of key2';
CREATE TABLE public.sentences (
    dataset_id integer NOT NULL,
    number integer NOT NULL,
    passage integer NOT NULL,
    texts text[] NOT NULL,
    lemmas text[] NOT NULL,
    tags text[] NOT NULL
);
CREATE VIEW public.source_scores AS
 SELECT runs.id AS run_id,
    counts.source,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.source,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.source,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.source) grouped) counts;
COMMENT ON VIEW public.source_scores IS 'A row for each run and part of its data set';
COMMENT ON COLUMN public.source_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.source_scores.source IS 'In `all`, the data set that the instance is from; otherwise the data set itself';
COMMENT ON COLUMN public.source_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.source_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.source_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.source_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.source_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.source_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE TABLE public.space_rows (
    space_id integer NOT NULL,
    number integer NOT NULL,
    lemma text NOT NULL,
    dimensions integer[],
    weights real[] NOT NULL
);
ALTER TABLE ONLY public.space_rows ALTER COLUMN dimensions SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.space_rows ALTER COLUMN weights SET STORAGE EXTERNAL;
CREATE TABLE public.thesaurus_rows (
    thesaurus_id integer NOT NULL,
    lemma text NOT NULL,
    pos text NOT NULL,
    neighbours text[] NOT NULL,
    weights real[]
);
CREATE VIEW public.thesaurus_entries AS
 SELECT resources.name AS thesaurus,
    thesaurus_rows.lemma,
    NULLIF(thesaurus_rows.pos, ''::text) AS pos,
    listed.rank,
    listed.neighbour,
    listed.weight
   FROM (public.thesaurus_rows
     JOIN public.resources ON ((resources.id = thesaurus_rows.thesaurus_id))),
    LATERAL UNNEST(thesaurus_rows.neighbours, thesaurus_rows.weights) WITH ORDINALITY listed(neighbour, weight, rank);
COMMENT ON VIEW public.thesaurus_entries IS 'A row for each word of a thesaurus and each of its neighbours';
COMMENT ON COLUMN public.thesaurus_entries.thesaurus IS 'The name of the thesaurus';
COMMENT ON COLUMN public.thesaurus_entries.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.thesaurus_entries.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.thesaurus_entries.rank IS 'The place of the neighbour in the entry, from 1';
COMMENT ON COLUMN public.thesaurus_entries.neighbour IS 'A related lemma';
COMMENT ON COLUMN public.thesaurus_entries.weight IS 'The strength of the relation; null in a thesaurus without weights';
CREATE VIEW public.word_scores AS
 SELECT runs.id AS run_id,
    counts.lemma,
    counts.pos,
    counts.total,
    counts.attempted,
    counts.correct,
    counts."precision",
    counts.recall,
    counts.f1
   FROM ((public.runs
     JOIN public.jobs ON ((jobs.id = runs.job_id)))
     JOIN public.resources ON ((resources.id = runs.dataset_id))),
    LATERAL ( SELECT grouped.lemma,
            grouped.pos,
            grouped.total,
            grouped.attempted,
            grouped.correct,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (NULLIF(grouped.attempted, 0))::double precision)
                    ELSE NULL::double precision
                END AS "precision",
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (grouped.correct / (grouped.total)::double precision)
                    ELSE NULL::double precision
                END AS recall,
                CASE
                    WHEN (jobs.state = 'done'::text) THEN (((2)::double precision * grouped.correct) / ((grouped.attempted + grouped.total))::double precision)
                    ELSE NULL::double precision
                END AS f1
           FROM ( SELECT covered.lemma,
                    covered.pos,
                    count(*) AS total,
                    count(covered.label) AS attempted,
                    COALESCE(sum(covered.credit), (( SELECT 0
                           FROM public.inventories
                          WHERE ((inventories.dataset_id = runs.dataset_id) AND (inventories.style <> 'own text'::text))))::double precision) AS correct
                   FROM ( SELECT instances.dataset_id,
                            instances.number,
                            instances.name,
                            instances.item,
                            instances.lemma,
                            instances.pos,
                            instances.sentence,
                            instances."position",
                            instances.gold,
                            instances.passage,
                            instances.polysemy,
                            instances.gold_is_first,
                            instances.chance,
                            instances.sentence_fingerprint,
                            instances.passage_fingerprint,
                            answers.run_id,
                            answers.instance,
                            answers.label,
                            answers.tied,
                            answers.backed_off,
                            answers.reason,
                            answers.details,
                            answers.gold_was_seen,
                            answers.credit,
                            answers.coarse_credit,
                            answers.mixed_credit,
                                CASE
                                    WHEN (instances.item ~ '[.]d[0-9]+$'::text) THEN split_part(instances.item, '.'::text, 1)
                                    ELSE resources.name
                                END AS source
                           FROM (public.instances
                             LEFT JOIN public.answers ON (((answers.run_id = runs.id) AND (answers.instance = instances.number))))
                          WHERE ((instances.dataset_id = runs.dataset_id) AND (instances.pos = ANY (runs.pos)))) covered
                  GROUP BY covered.lemma, covered.pos) grouped) counts;
COMMENT ON VIEW public.word_scores IS 'A row for each run and word';
COMMENT ON COLUMN public.word_scores.run_id IS 'The id of the run';
COMMENT ON COLUMN public.word_scores.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.word_scores.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.word_scores.total IS 'Instances to answer';
COMMENT ON COLUMN public.word_scores.attempted IS 'Instances that were given a sense';
COMMENT ON COLUMN public.word_scores.correct IS 'Credit earned: 1 for each right answer; null for own text, as are the ratios';
COMMENT ON COLUMN public.word_scores."precision" IS 'correct / attempted; null until the run is done, or if nothing was attempted';
COMMENT ON COLUMN public.word_scores.recall IS 'correct / total; null until the run is done';
COMMENT ON COLUMN public.word_scores.f1 IS 'Harmonic mean of precision and recall; null until the run is done';
CREATE VIEW public.word_senses AS
 SELECT senses.lemma,
    senses.pos,
    senses.number AS sense_number,
    senses.key AS sense,
    senses.frequency,
    synsets.gloss
   FROM (public.senses
     JOIN public.synsets ON ((synsets.id = senses.synset)));
COMMENT ON VIEW public.word_senses IS 'A row for each sense of WordNet 3.0';
COMMENT ON COLUMN public.word_senses.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.word_senses.pos IS 'Part of speech: n, v, a or r; null in a thesaurus that has none';
COMMENT ON COLUMN public.word_senses.sense_number IS 'The rank of the sense among those of its word';
COMMENT ON COLUMN public.word_senses.sense IS 'The sense key';
COMMENT ON COLUMN public.word_senses.frequency IS 'How often the sense is tagged in the texts that WordNet counted';
COMMENT ON COLUMN public.word_senses.gloss IS 'Definition and examples';
CREATE UNLOGGED TABLE public.word_similarities (
    measure text NOT NULL,
    key bytea NOT NULL,
    words text NOT NULL,
    scores bytea NOT NULL
);
ALTER TABLE ONLY public.word_similarities ALTER COLUMN scores SET STORAGE EXTERNAL;
CREATE VIEW public.word_vectors AS
 SELECT resources.name AS space,
    word.lemma,
    dimension.dimension,
    ( SELECT space_rows.lemma
           FROM public.space_rows
          WHERE (((resources.details ->> 'dimensions_are_words'::text))::boolean AND (space_rows.space_id = word.space_id) AND (space_rows.number = (dimension.dimension % ((resources.details ->> 'words'::text))::integer)))) AS context,
    cells.weight
   FROM (public.space_rows word
     JOIN public.resources ON ((resources.id = word.space_id))),
    LATERAL UNNEST(word.dimensions, word.weights) WITH ORDINALITY cells(place, weight, rank),
    LATERAL COALESCE(cells.place, ((cells.rank)::integer - 1)) dimension(dimension);
COMMENT ON VIEW public.word_vectors IS 'A row for each stored cell of each word space; cells that are not here are zero';
COMMENT ON COLUMN public.word_vectors.space IS 'The name of the word space';
COMMENT ON COLUMN public.word_vectors.lemma IS 'In lower case, with underscores between words';
COMMENT ON COLUMN public.word_vectors.dimension IS 'Counted from 0; HAL has the words after a word, then those before it';
COMMENT ON COLUMN public.word_vectors.context IS 'The lemma that the dimension stands for; null if dimensions are not words';
COMMENT ON COLUMN public.word_vectors.weight IS 'The strength of the relation; null in a thesaurus without weights';
CREATE TABLE public.workers (
    name text NOT NULL,
    slots integer NOT NULL,
    offers text[] NOT NULL,
    alive_until timestamp with time zone NOT NULL
);
COPY public.alembic_version (version_num) FROM stdin;
0003
\.
COPY public.answers (run_id, instance, label, tied, backed_off, reason, details, gold_was_seen, credit, coarse_credit, mixed_credit) FROM stdin;
1	0	aardvark%1:05:00::	f	f	\N	\N	\N	1	1	1
1	1	bank%1:17:01::	f	f	\N	\N	\N	0	0	0
1	2	\N	f	f	not in WordNet with this part of speech	\N	\N	0	0	0
1	3	dog%1:05:00::	f	f	\N	\N	\N	1	1	1
1	4	bark%2:32:01::	f	f	\N	\N	\N	0	0	0
2	0	aardvark%1:05:00::	f	f	\N	\N	f	1	1	1
2	1	\N	f	f	no evidence	\N	f	0	0	0
2	2	\N	f	f	not in WordNet with this part of speech	\N	f	0	0	0
2	3	\N	f	f	no evidence	\N	f	0	0	0
2	4	\N	f	f	no evidence	\N	f	0	0	0
\.
COPY public.build_parts (job_id, name, number, content) FROM stdin;
\.
COPY public.chunks (job_id, stage, start, stop, state, attempts, token, holder, lease_until, error) FROM stdin;
1	0	0	1	done	1	\N	e1b224d4-cd29-474c-9113-754c421c2bd0	2026-12-31 17:40:35.467425+00	\N
1	1	0	1	done	1	\N	c9d8bbd7-9d51-4037-8dd7-9ccc177cd151	2026-12-31 17:40:35.606619+00	\N
1	2	0	1	done	1	\N	b3281565-2ea7-4ac5-b3e9-8ec6759f17ff	2026-12-31 17:40:35.627768+00	\N
1	3	0	1	done	1	\N	e24ab209-fb34-4b41-99d7-b210741a31f1	2026-12-31 17:40:35.667348+00	\N
2	0	0	5	done	1	\N	2bcd3d9b-3b33-4225-8169-e199a32cb7b3	2026-12-31 17:40:37.439243+00	\N
3	0	0	5	done	1	\N	6aa63623-dd3c-4835-bbed-62b6fa208966	2026-12-31 17:40:39.716077+00	\N
3	1	0	5	done	1	\N	0c20b0f5-73be-4d80-9563-21ef71626f12	2026-12-31 17:40:39.755481+00	\N
4	0	0	5	queued	0	\N	\N	\N	\N
\.
COPY public.encoder_files (encoder_id, name, part, content) FROM stdin;
\.
COPY public.encodings (encoder_id, key, vector) FROM stdin;
\.
COPY public.instances (dataset_id, number, name, item, lemma, pos, sentence, "position", gold, passage, polysemy, gold_is_first, chance, sentence_fingerprint, passage_fingerprint) FROM stdin;
2	0	t4	d0	aardvark	n	1	3	{aardvark%1:05:00::}	1	1	t	1	823827432418787557	756125379246556549
2	1	t0	d0	bank	n	0	3	{bank%1:14:00::}	1	10	f	0.1	272553088026800450	57288333255504228
2	2	t3	d0	bing	n	1	2	{bing%1:13:00::}	1	0	f	0	1003832774765486523	936408144268485851
2	3	t1	d0	dog	n	1	0	{dog%1:05:00::,dog%1:18:01::}	1	7	t	0.2857142857142857	861779365919003625	785096852884182665
2	4	t2	d0	bark	v	1	1	{bark%2:32:00::}	1	5	f	0.2	116585317246643587	40161945360165091
6	0	d000.s000.t001	d000	bark	n	0	1	{}	1	4	\N	0	1110814881382027214	1110814881382027214
6	1	d000.s000.t000	d000	dog	n	0	0	{}	1	7	\N	0	1071122621219397195	1071122621219397195
\.
COPY public.inventories (dataset_id, style, spelling, groups) FROM stdin;
2	unified	{}	{}
6	own text	{}	{}
\.
COPY public.job_resources (job_id, resource_id) FROM stdin;
1	4
2	2
3	2
4	2
\.
COPY public.jobs (id, title, needs, state, stage, created_at, served_at, finished_at) FROM stdin;
1	space build two	build 1	done	3	2026-12-31 17:40:05.389868+00	2026-12-31 17:40:05.667348+00	2026-12-31 17:40:05.683128+00
2	tiny first-sense	first-sense 1.1	done	0	2026-12-31 17:40:07.119683+00	2026-12-31 17:40:07.439243+00	2026-12-31 17:40:07.471302+00
3	tiny most-frequent folds=2	most-frequent 1.1	done	1	2026-12-31 17:40:09.446353+00	2026-12-31 17:40:09.755481+00	2026-12-31 17:40:09.771396+00
4	tiny random	random 1.1	queued	0	2026-12-31 17:40:12.356892+00	\N	\N
\.
COPY public.lemmas (lemma, pos) FROM stdin;
\.
COPY public.lexicon_files (name, content) FROM stdin;
\.
COPY public.models (signature, lemma, pos, fold, resource_id, arrays) FROM stdin;
82913127785fcc0cb323fee55164ffadc9e46377a98bd66a945ca4f968242f62	aardvark	n	0	2	\\x504b03042d000000000000002100b3d7bcd4ffffffffffffffff0a0014006c6162656c732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a001400636f756e74732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d000000000000002100b3d7bcd4ffffffffffffffff1b0014006c6162656c73207365656e20696e20747261696e696e672e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100b3d7bcd480000000800000000a00000000000000000000008001000000006c6162656c732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001bc000000636f756e74732e6e7079504b01022d032d000000000000002100b3d7bcd480000000800000001b00000000000000000000008001780100006c6162656c73207365656e20696e20747261696e696e672e6e7079504b05060000000003000300b9000000450200000000
82913127785fcc0cb323fee55164ffadc9e46377a98bd66a945ca4f968242f62	bank	n	1	2	\\x504b03042d000000000000002100b3d7bcd4ffffffffffffffff0a0014006c6162656c732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a001400636f756e74732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d000000000000002100b3d7bcd4ffffffffffffffff1b0014006c6162656c73207365656e20696e20747261696e696e672e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100b3d7bcd480000000800000000a00000000000000000000008001000000006c6162656c732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001bc000000636f756e74732e6e7079504b01022d032d000000000000002100b3d7bcd480000000800000001b00000000000000000000008001780100006c6162656c73207365656e20696e20747261696e696e672e6e7079504b05060000000003000300b9000000450200000000
82913127785fcc0cb323fee55164ffadc9e46377a98bd66a945ca4f968242f62	bark	v	0	2	\\x504b03042d000000000000002100b3d7bcd4ffffffffffffffff0a0014006c6162656c732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a001400636f756e74732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d000000000000002100b3d7bcd4ffffffffffffffff1b0014006c6162656c73207365656e20696e20747261696e696e672e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100b3d7bcd480000000800000000a00000000000000000000008001000000006c6162656c732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001bc000000636f756e74732e6e7079504b01022d032d000000000000002100b3d7bcd480000000800000001b00000000000000000000008001780100006c6162656c73207365656e20696e20747261696e696e672e6e7079504b05060000000003000300b9000000450200000000
82913127785fcc0cb323fee55164ffadc9e46377a98bd66a945ca4f968242f62	bing	n	0	2	\\x504b03042d000000000000002100b3d7bcd4ffffffffffffffff0a0014006c6162656c732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a001400636f756e74732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d000000000000002100b3d7bcd4ffffffffffffffff1b0014006c6162656c73207365656e20696e20747261696e696e672e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100b3d7bcd480000000800000000a00000000000000000000008001000000006c6162656c732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001bc000000636f756e74732e6e7079504b01022d032d000000000000002100b3d7bcd480000000800000001b00000000000000000000008001780100006c6162656c73207365656e20696e20747261696e696e672e6e7079504b05060000000003000300b9000000450200000000
82913127785fcc0cb323fee55164ffadc9e46377a98bd66a945ca4f968242f62	dog	n	1	2	\\x504b03042d000000000000002100b3d7bcd4ffffffffffffffff0a0014006c6162656c732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d00000000000000210036485b73ffffffffffffffff0a001400636f756e74732e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c6638272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b03042d000000000000002100b3d7bcd4ffffffffffffffff1b0014006c6162656c73207365656e20696e20747261696e696e672e6e70790100100080000000000000008000000000000000934e554d5059010076007b276465736372273a20273c5531272c2027666f727472616e5f6f72646572273a2046616c73652c20277368617065273a2028302c292c207d2020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020202020200a504b01022d032d000000000000002100b3d7bcd480000000800000000a00000000000000000000008001000000006c6162656c732e6e7079504b01022d032d00000000000000210036485b7380000000800000000a00000000000000000000008001bc000000636f756e74732e6e7079504b01022d032d000000000000002100b3d7bcd480000000800000001b00000000000000000000008001780100006c6162656c73207365656e20696e20747261696e696e672e6e7079504b05060000000003000300b9000000450200000000
\.
COPY public.places (dataset_id, instance, document, start, stop, text) FROM stdin;
6	0	story.txt	5	9	bark
6	1	story.txt	0	4	Dogs
\.
COPY public.resources (id, kind, namespace, name, checksum, details) FROM stdin;
2	dataset	data set	tiny	a74a12ca4d49bc1355d025584ec47b6cd8be4a2070f0d3614d264eb147cf7d48	{"words": 5, "instances": 5, "unreachable_keys": 1, "unreachable_instances": 1}
3	thesaurus	source	words	bfedf4e6ebc9c6e2449afe80593d9ea84638f98e554e46c71008570dc2303c67	{"pairs": 1, "words": 1}
4	space	source	two	f44126b4feeff33d3ff4626196738dbe666b8567a044babe52f97db2f9523b4c	{"cells": 2, "words": 2, "job_id": 1, "recipe": {"kind": "paradigmatic", "cells": "count", "window": 2, "direction": "both", "max_words": 50000, "weighting": "binary"}, "dimensions": 2, "dimensions_are_words": true}
6	dataset	data set	story	6a232a06e6484cd1e31f2cfc43deeea2bfad7722d581caae3ec06c9f9aa2dbc8	{"words": 2, "instances": 2, "unreachable_keys": 0, "unreachable_instances": 0}
\.
COPY public.runs (id, job_id, dataset_id, pos, total, method, params, uses, signature, signed, reused) FROM stdin;
1	2	2	{n,v}	5	first-sense	{"backoff": "none"}	{"sense order"}	f53ef44a0ac9bc1b445acf82fa79c9efe369457f7409c1be51567f6290af061b	{"pos": ["n", "v"], "code": "first-sense 1.1", "params": {"backoff": "none"}, "dataset": "a74a12ca4d49bc1355d025584ec47b6cd8be4a2070f0d3614d264eb147cf7d48", "lexicon": "0b9cd51d1d3df27ee799981ccd8c6bdbd1ba28dad4de93b292bb80dd15ceeb7b", "resources": {}}	f
2	3	2	{n,v}	5	most-frequent	{"folds": 2, "train": "tiny", "backoff": "none"}	{"tagged text"}	ee6b1f1f6c33196947f01b80d60311bf210248b259714ed8a1e6fc14732a24eb	{"pos": ["n", "v"], "code": "most-frequent 1.1", "params": {"folds": 2, "train": "tiny", "backoff": "none"}, "dataset": "a74a12ca4d49bc1355d025584ec47b6cd8be4a2070f0d3614d264eb147cf7d48", "lexicon": "0b9cd51d1d3df27ee799981ccd8c6bdbd1ba28dad4de93b292bb80dd15ceeb7b", "resources": {"train": "a74a12ca4d49bc1355d025584ec47b6cd8be4a2070f0d3614d264eb147cf7d48"}}	f
3	4	2	{n,v}	5	random	{"seed": 0, "backoff": "none"}	{}	444f44be945338c9e78ea2fe809c843b09dddd4e4369c2be9f720785eaacb76d	{"pos": ["n", "v"], "code": "random 1.1", "params": {"seed": 0, "backoff": "none"}, "dataset": "a74a12ca4d49bc1355d025584ec47b6cd8be4a2070f0d3614d264eb147cf7d48", "lexicon": "0b9cd51d1d3df27ee799981ccd8c6bdbd1ba28dad4de93b292bb80dd15ceeb7b", "resources": {}}	f
\.
COPY public.senses (key, lemma, pos, number, synset, frequency) FROM stdin;
\.
COPY public.sentences (dataset_id, number, passage, texts, lemmas, tags) FROM stdin;
2	0	1	{She,deposited,money,bank}	{she,deposit,money,bank}	{x,v,n,n}
2	1	1	{Dogs,bark,bing,aardvark}	{dog,bark,bing,aardvark}	{n,v,n,n}
6	0	1	{Dogs,bark,.}	{dog,bark,.}	{n,n,x}
\.
COPY public.similarity_rows (measure, version, synset, others, scores) FROM stdin;
\.
COPY public.space_rows (space_id, number, lemma, dimensions, weights) FROM stdin;
4	0	cat	{1}	{1}
4	1	mouse	{0}	{1}
\.
COPY public.stages (job_id, number, task, spec, essential) FROM stdin;
1	0	lemmatise	{"recipe": {"kind": "paradigmatic", "cells": "count", "region": 0, "window": 2, "direction": "both", "max_words": 50000, "min_count": 0, "weighting": "binary", "dimensions": 0}, "shards": 1, "resource_id": 4}	t
1	1	choose words	{"recipe": {"kind": "paradigmatic", "cells": "count", "region": 0, "window": 2, "direction": "both", "max_words": 50000, "min_count": 0, "weighting": "binary", "dimensions": 0}, "shards": 1, "resource_id": 4}	t
1	2	count	{"recipe": {"kind": "paradigmatic", "cells": "count", "region": 0, "window": 2, "direction": "both", "max_words": 50000, "min_count": 0, "weighting": "binary", "dimensions": 0}, "shards": 1, "resource_id": 4}	t
1	3	merge	{"recipe": {"kind": "paradigmatic", "cells": "count", "region": 0, "window": 2, "direction": "both", "max_words": 50000, "min_count": 0, "weighting": "binary", "dimensions": 0}, "shards": 1, "resource_id": 4}	t
2	0	score	{}	t
3	0	train	{}	f
3	1	score	{}	t
4	0	score	{}	t
\.
COPY public.synsets (id, gloss) FROM stdin;
\.
COPY public.thesaurus_rows (thesaurus_id, lemma, pos, neighbours, weights) FROM stdin;
3	bank		{lender}	\N
\.
COPY public.word_similarities (measure, key, words, scores) FROM stdin;
\.
COPY public.workers (name, slots, offers, alive_until) FROM stdin;
\.
SELECT pg_catalog.setval('public.jobs_id_seq', 4, true);
SELECT pg_catalog.setval('public.resources_id_seq', 6, true);
SELECT pg_catalog.setval('public.runs_id_seq', 3, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (run_id, instance);
ALTER TABLE ONLY public.build_parts
    ADD CONSTRAINT build_parts_pkey PRIMARY KEY (job_id, name, number);
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (job_id, stage, start);
ALTER TABLE ONLY public.encoder_files
    ADD CONSTRAINT encoder_files_pkey PRIMARY KEY (encoder_id, name, part);
ALTER TABLE ONLY public.encodings
    ADD CONSTRAINT encodings_pkey PRIMARY KEY (encoder_id, key);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (dataset_id, number);
ALTER TABLE ONLY public.inventories
    ADD CONSTRAINT inventories_pkey PRIMARY KEY (dataset_id);
ALTER TABLE ONLY public.job_resources
    ADD CONSTRAINT job_resources_pkey PRIMARY KEY (job_id, resource_id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.lemmas
    ADD CONSTRAINT lemmas_pkey PRIMARY KEY (lemma, pos);
ALTER TABLE ONLY public.lexicon_files
    ADD CONSTRAINT lexicon_files_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.models
    ADD CONSTRAINT models_pkey PRIMARY KEY (signature, lemma, pos, fold);
ALTER TABLE ONLY public.places
    ADD CONSTRAINT places_pkey PRIMARY KEY (dataset_id, instance);
ALTER TABLE ONLY public.resources
    ADD CONSTRAINT resources_have_distinct_names UNIQUE (namespace, name);
ALTER TABLE ONLY public.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.senses
    ADD CONSTRAINT senses_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.sentences
    ADD CONSTRAINT sentences_pkey PRIMARY KEY (dataset_id, number);
ALTER TABLE ONLY public.space_rows
    ADD CONSTRAINT space_rows_pkey PRIMARY KEY (space_id, number);
ALTER TABLE ONLY public.stages
    ADD CONSTRAINT stages_pkey PRIMARY KEY (job_id, number);
ALTER TABLE ONLY public.synsets
    ADD CONSTRAINT synsets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.thesaurus_rows
    ADD CONSTRAINT thesaurus_rows_pkey PRIMARY KEY (thesaurus_id, lemma, pos);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX instances_by_word ON public.instances USING btree (dataset_id, lemma, pos);
CREATE INDEX ix_senses_synset ON public.senses USING btree (synset);
CREATE INDEX ix_word_similarities_key ON public.word_similarities USING btree (key);
CREATE INDEX open_chunks ON public.chunks USING btree (job_id, stage, start) WHERE (state <> 'done'::text);
CREATE INDEX runs_by_job ON public.runs USING btree (job_id);
CREATE INDEX runs_by_signature ON public.runs USING btree (signature);
CREATE INDEX senses_by_word ON public.senses USING btree (lemma, pos);
CREATE INDEX similarity_rows_by_synset ON public.similarity_rows USING btree (synset, measure);
CREATE INDEX space_rows_by_lemma ON public.space_rows USING btree (space_id, lemma);
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.build_parts
    ADD CONSTRAINT build_parts_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT chunks_job_id_stage_fkey FOREIGN KEY (job_id, stage) REFERENCES public.stages(job_id, number) ON DELETE CASCADE;
ALTER TABLE ONLY public.encoder_files
    ADD CONSTRAINT encoder_files_encoder_id_fkey FOREIGN KEY (encoder_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.encodings
    ADD CONSTRAINT encodings_encoder_id_fkey FOREIGN KEY (encoder_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.inventories
    ADD CONSTRAINT inventories_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_resources
    ADD CONSTRAINT job_resources_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_resources
    ADD CONSTRAINT job_resources_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.models
    ADD CONSTRAINT models_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.places
    ADD CONSTRAINT places_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.resources(id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sentences
    ADD CONSTRAINT sentences_dataset_id_fkey FOREIGN KEY (dataset_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.space_rows
    ADD CONSTRAINT space_rows_space_id_fkey FOREIGN KEY (space_id) REFERENCES public.resources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.stages
    ADD CONSTRAINT stages_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.thesaurus_rows
    ADD CONSTRAINT thesaurus_rows_thesaurus_id_fkey FOREIGN KEY (thesaurus_id) REFERENCES public.resources(id) ON DELETE CASCADE;
