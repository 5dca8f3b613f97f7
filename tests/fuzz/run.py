#!/usr/bin/env python3
"""Seeds a fuzzer from the repository's samples, and runs it: run.py PROGRAM [LIBFUZZER-OPTION...]

It runs until an input fails, or with -max_total_time=SECONDS.
The corpus grows beside the program, and an input that fails is saved there too.
"""

import hashlib
import os
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent


def cases_in(path):
    return re.split(rb"(?m)^## .*\n", path.read_bytes())[1:]


def seeds_of(name):
    """Each begins with the letter of its check."""
    yield from cases_in(HERE / f"{name}.seeds")
    if name == "shell":
        for path in (TOP / "tests/spec").glob("*.spec"):
            for case in cases_in(path):
                script = re.split(rb"(?m)^-- ", case)[0]
                yield from (letter + script for letter in (b"b", b"x", b"s"))
                yield from (b"n" + text for text in re.findall(rb"\(\((.*?)\)\)", script))
    if name == "config":
        for letter, pattern in ((b"s", "*.send"), (b"r", "*.receive"), (b"l", "lbrc")):
            yield from (letter + path.read_bytes() for path in (TOP / "daemons/system/examples").glob(pattern))


def main(program, *options):
    seeds, corpus = Path(f"{program}.seeds"), Path(f"{program}.corpus")
    for folder in (seeds, corpus):
        folder.mkdir(exist_ok=True)
    for old in seeds.iterdir():
        old.unlink()
    for seed in seeds_of(Path(program).name.removeprefix("fuzz_")):
        (seeds / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    os.execv(program, [program, corpus, seeds, f"-artifact_prefix={program}.", "-max_len=1024", *options])


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
