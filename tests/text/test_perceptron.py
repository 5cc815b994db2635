"""The quick tagger of parts of speech, against the one whose weights it has."""

import json

from nltk.tag import PerceptronTagger

from wsdbatch.catalogue.built_in import DATASETS


def test_it_gives_nltks_tags(lexicon):
    nltk = PerceptronTagger.decode_json_obj(
        json.loads((lexicon.folder / "tagger.json").read_bytes())
    )
    sentences = [
        [token.text for token in one.tokens] for one in DATASETS["semcor-sample"](lexicon).sentences
    ]
    sentences = [forms for forms in sentences[::3] if not " ".join(forms).isupper()]
    expected = [tag for forms in sentences for _, tag in nltk.tag(forms)]
    assert lexicon.language.tag_sentences(sentences).tags == expected
    assert lexicon.language.tags(sentences[0]) == expected[: len(sentences[0])]
    assert lexicon.language.tag_sentences([]).tags == []
