"""Tells a file that wsdbatch has written from a user's own text."""

import re
from pathlib import Path

from wsdbatch.files.reading import first_bytes

_OPENING = re.compile(
    rb"""
    \Z  # nothing would be lost
    | \#\ newdoc\ id\ =\ [^\n]*\n\#\ sent_id\ =\ d000\.s000\n
    | .*[\t|]Sense=[^\t\n]*\|Synset=  # CoNLL-U that has kept its columns
    | <text\ id="d000"\ name=
    | <\?xml[^>]*>\s*<corpus\ [^>]*source="wsdbatch"
    | \{"document":".*","sentence":0,"start":
    | document,sentence,text,start,end,lemma,pos,sense,
    | \[\s*\{"run_id":
    """,
    re.VERBOSE | re.DOTALL,
)


def is_tagged_output(path: Path) -> bool:
    return path.is_file() and _OPENING.match(first_bytes(path)) is not None
