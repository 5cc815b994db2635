"""Every task that a worker can do, by the name that stages know it by."""

from wsdbatch.common.progress import notice
from wsdbatch.methods.registry import code_with_libraries, loadable_methods
from wsdbatch.queue.worker import Task
from wsdbatch.tasks import method_stages
from wsdbatch.tasks.builds import corpora, shards, spaces, thesauri
from wsdbatch.tasks.scoring import fail_runs_that_answer_no_senses

TASKS = {
    "prepare": Task(method_stages.prepare, method_stages.divide),
    "score": Task(method_stages.score, method_stages.divide, fail_runs_that_answer_no_senses),
    "find words": Task(corpora.find_words),
    "count words": Task(corpora.count_words),
    "lemmatise": Task(spaces.lemmatise),
    "choose words": Task(spaces.choose_words),
    "count": Task(spaces.count),
    "merge": Task(spaces.merge),
    "count triples": Task(thesauri.count_triples),
    "compare words": Task(thesauri.compare_words),
}


def installed_code() -> list[str]:
    """What a worker on this machine can offer. A job names one of these as what it needs."""
    offers = [shards.CODE_VERSION]
    for name, method in loadable_methods().items():
        try:
            if not method.missing():
                offers.append(code_with_libraries(name))
        except Exception as error:  # one broken package must not take the other methods with it
            notice(f"The method {name} is left out: {error}")
    return offers
