"""Built-in data sets are the same for everyone."""

import tomllib

import pytest
from support import CHECKOUT

from wsdbatch.catalogue import built_in
from wsdbatch.inventories.keymaps import match_labels, read_keymap


@pytest.mark.parametrize("name", ["senseval2-aw", "senseval2-ls", "senseval2-ls-train"])
def test_the_retired_keys_that_are_carried_are_all_that_a_set_needs(lexicon, mirror, name):
    dataset, inventory = built_in.DATASETS[name](lexicon), lexicon.inventory
    labels = [label for target in dataset.targets for label in target.gold]
    labels += [
        one for sense, (parent, _) in dataset.label_map.groups.items() for one in (sense, parent)
    ]
    whole_table = mirror / "wordnet-1.7-mappings/retired-keys-to-wn30.tsv"
    expected = match_labels(labels, read_keymap(whole_table, inventory, "utf-8"), inventory)
    assert dataset.label_map.labels == expected != match_labels(labels, [], inventory)
    # The upgrade to schema 0004 knows a complete set by this key.
    assert "draw%2:37:03::" in set(expected.values()) - set(
        match_labels(labels, [], inventory).values()
    )


def test_whatever_a_mirror_gives_can_be_downloaded_too():
    remotes = tomllib.loads((CHECKOUT / "wsdbatch/downloads/remotes.toml").read_text())
    assert [name for name in remotes if "url" not in remotes[name]] == ["moby/words.txt.gz"]
    assert "url" in remotes["moby/words.txt"]  # the same file, unpacked
