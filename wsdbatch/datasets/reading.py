"""Reads a data set from files whose format is recognised from their content."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from wsdbatch.common.progress import bar, notice
from wsdbatch.common.wording import counted
from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.formats import sentence_tables, vectors
from wsdbatch.datasets.formats.repairs import parse_with_repairs
from wsdbatch.datasets.formats.semcor import read_semcor
from wsdbatch.datasets.formats.senseval import read_all_words, read_lexical_sample
from wsdbatch.datasets.formats.ufsac import read_ufsac
from wsdbatch.datasets.formats.unified import read_unified
from wsdbatch.datasets.keys import apply_keys, settle_parts_of_speech
from wsdbatch.datasets.labels import ALL_WORDS, LEXICAL_SAMPLE, OWN_TEXT, UNIFIED, LabelMap
from wsdbatch.datasets.locating import find_data_files, keys_beside
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, check_held, read_bytes, report_passed_over
from wsdbatch.files.xml import Element, is_xml
from wsdbatch.inventories.conversion import sense_of_word
from wsdbatch.inventories.keymaps import Keymap, match_labels, read_keymap
from wsdbatch.inventories.words import Word
from wsdbatch.scoring.files import read_sensemap
from wsdbatch.scoring.labels import LabelVariants
from wsdbatch.scoring.scorer import SenseMap
from wsdbatch.text.identification import is_foreign, refuse
from wsdbatch.text.lexicon import Lexicon

FORMATS = "the unified format, SENSEVAL's two, SemCor's, UFSAC's, LVQ vector files and tables"
SENTENCES_JUDGED = 200  # for their language
_TABLE = "tabular"  # a lexical sample, which cannot be mixed with one in another format


def read_dataset(
    paths: Sequence[Path],
    lexicon: Lexicon,
    keys: Sequence[Path] = (),
    encoding: str = UTF8,
    sensemap: Path | None = None,
    keymaps: Sequence[Path] = (),
    skip_unkeyed: bool = False,
    check_language: bool = False,
) -> Dataset:
    """Read files or folders. Without `keys`, a key beside the files is used if there is one."""
    files, other_files = find_data_files(paths)
    maps = [*keymaps, *([sensemap] if sensemap else [])]
    found_keys = [] if keys else keys_beside(files, other_files)
    check_held([*files, *keys, *found_keys, *maps])

    builder = DatasetBuilder()
    dataset = builder.dataset
    dataset.inventory = lexicon.inventory.name
    style = _read_files(files, builder, lexicon, encoding)
    if check_language:
        _check_language(dataset, files[0], lexicon)
    if style == _TABLE:
        style = LEXICAL_SAMPLE
        is_labelled = bool(keys) or any(target.gold for target in dataset.targets)
        dataset.teaches_any_pos = is_labelled and not builder.pos_is_stated
    if found_keys and not all(target.gold for target in dataset.targets):
        keys = found_keys
        notice(f"Gold senses are from {', '.join(repr(key.name) for key in keys[:3])}")
    used = {path.resolve() for path in [*keys, *maps]}
    report_passed_over([file for file in other_files if file.resolve() not in used])

    if not (keys or maps or any(target.gold for target in dataset.targets)):
        advice = "give its senses in a column or a --key" if dataset.offsets else "name a --key"
        notice(f"{files[0]}: no gold senses, so it is text to tag; to score it, {advice}")
        dataset.label_map = LabelMap(OWN_TEXT)
    else:
        apply_keys(builder, keys, encoding, skip_unkeyed)
        settle_parts_of_speech(builder)
        groups = read_sensemap(sensemap, encoding) if sensemap else {}
        pairs = [p for path in keymaps for p in read_keymap(path, lexicon.inventory, encoding)]
        _convert_gold(dataset, {label for _, label in pairs}, lexicon)
        _set_labels(dataset, style, groups, pairs, lexicon)
    for target in dataset.targets if builder.faults else ():
        if target.id in builder.faults:
            raise builder.faults[target.id]
    return dataset


def _convert_gold(dataset: Dataset, mapped: set[str], lexicon: Lexicon) -> None:
    """An offset, a name such as `bank.n.01` or WordNet 3.0's key becomes the inventory's key."""
    inventory = lexicon.inventory

    @cache
    def key_of(label: str, word: Word) -> str:
        if label in mapped or inventory.is_dictionary or inventory.sense(label):
            return label
        sense = sense_of_word(label, word, inventory, lexicon.base.inventory)
        return sense.key if sense else label

    for position, target in enumerate(dataset.targets):
        gold = tuple(dict.fromkeys(key_of(label, target.word) for label in target.gold))
        if gold != target.gold:
            dataset.targets[position] = target._replace(gold=gold)


def _set_labels(
    dataset: Dataset, style: str, groups: SenseMap, keymap: Keymap, lexicon: Lexicon
) -> None:
    """Give each sense one label, so that one answer can match it wherever it is gold."""
    variants = LabelVariants(label for target in dataset.targets for label in target.gold)
    for position, target in enumerate(dataset.targets):
        if (gold := variants.unified(target.gold)) != target.gold:
            dataset.targets[position] = target._replace(gold=gold)
    groups = variants.unified_groups(groups)
    labels = [label for target in dataset.targets for label in target.gold]
    labels += [label for sense, (parent, _) in groups.items() for label in (sense, parent)]
    dataset.label_map = LabelMap(style, match_labels(labels, keymap, lexicon.inventory), groups)


def report_counts(passed_over: Counter[str]) -> None:
    if commonest := passed_over.most_common(10):
        counts = [f"{what} ({counted(count, 'time')})" for what, count in commonest]
        more = ", …" if len(passed_over) > len(commonest) else ""
        notice(f"Passed over {', '.join(counts)}{more}")


def _check_language(dataset: Dataset, path: Path, lexicon: Lexicon) -> None:
    sample = dataset.sentences[:: len(dataset.sentences) // SENTENCES_JUDGED + 1]
    text = " ".join(token.text for sentence in sample for token in sentence.tokens)
    if is_foreign(text.replace('"', ""), lexicon):
        refuse(str(path), lexicon)


def _read_files(
    files: Sequence[Path], builder: DatasetBuilder, lexicon: Lexicon, encoding: str
) -> str:
    """Gives the style that the files share."""
    first_style = ""
    for path in bar("Reading", files):
        style = _read_file(path, builder, lexicon, encoding)
        first_style = first_style or style
        if style != first_style:
            raise FileFormatError(path, None, f"it is {style} data, unlike {files[0]}")
    report_counts(builder.passed_over)
    return first_style


def _read_file(path: Path, builder: DatasetBuilder, lexicon: Lexicon, encoding: str) -> str:
    content = read_bytes(path)
    if is_xml(content, path):
        return _read_xml(parse_with_repairs(content, path, encoding), path, builder, lexicon)
    if vectors.is_vector_file(content, encoding):
        vectors.read_vectors(path, builder, lexicon, encoding)
        return LEXICAL_SAMPLE
    targets_before = len(builder.dataset.targets)
    sentence_tables.read_sentence_table(path, builder, lexicon, encoding)
    if len(builder.dataset.targets) == targets_before:
        raise FileFormatError(path, None, "the table has no rows")
    return _TABLE


def _read_xml(root: Element, path: Path, builder: DatasetBuilder, lexicon: Lexicon) -> str:
    def has(tag: str) -> bool:
        return next(root.iter(tag), None) is not None

    targets_before = len(builder.dataset.targets)
    if has("contextfile"):
        reader, style = read_semcor, UNIFIED
    elif has("lexelt"):
        reader, style = read_lexical_sample, LEXICAL_SAMPLE
    elif has("text") and has("head"):
        reader, style = read_all_words, ALL_WORDS
    elif has("word") and not has("instance"):
        reader, style = read_ufsac, UNIFIED
    else:
        reader, style = read_unified, UNIFIED
    reader(root, path, builder, lexicon)
    if len(builder.dataset.targets) == targets_before:
        problem = f"no instances found; the formats are {FORMATS}"
        raise FileFormatError(path, root.sourceline, problem)
    return style
