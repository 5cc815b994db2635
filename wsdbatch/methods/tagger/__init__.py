"""The method `tagger`: an encoder tuned once against a table of synset vectors."""
