"""Pushshift dumps: real ChangeMyView threads under new ids, among other subreddits' comments."""

import itertools
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from corpora.io.compression import read_chunks, zstd_module
from corpora.io.files import source_of

Record = dict[str, Any]

PUSHSHIFT_WINDOW, SMALL_WINDOW = 31, 23  # as powers of two: 2 GiB and 8 MiB

_SENTENCE = re.compile(r"(?<![^.!?\n])[\w ,']{40,}(?=[.!?])")  # plain ones, without markup

# The fields of a comment of the paper's years.
_OTHER = (
    '{"edited":false,"controversiality":0,"parent_id":"t1_%07x","downs":0,"gilded":0,'
    '"name":"t1_%07x","retrieved_on":%d,"score":%d,"subreddit":"%s","created_utc":"%d",'
    '"author":"user_%05x","score_hidden":false,"link_id":"t3_%06x","distinguished":null,"ups":%d,'
    '"subreddit_id":"t5_%05x","author_flair_css_class":null,"author_flair_text":null,'
    '"archived":true,"body":"%s","id":"%07x"}\n'
)


def dumps(folder: Path, data: Path, wanted: int, one_in: int, window_log: int) -> None:
    """`RC.zst` with so many ChangeMyView comments, one in `one_in`, and `RS.zst` with their posts.

    A comment takes about 650 bytes.
    """
    others, posts = _other_comments(data), {}
    with _open(folder / "RC.zst", window_log) as file:
        for post, comment in itertools.islice(_real_comments(data), wanted):
            posts[post["id"]] = post
            file.write("".join(itertools.islice(others, one_in - 1)).encode() + _line(comment))
    with _open(folder / "RS.zst", window_log) as file:
        file.writelines(map(_line, posts.values()))


def new_threads(folder: Path, data: Path, wanted: int) -> None:
    """Like `dumps`, without other subreddits, and with sentences that end as others do.

    Plain copies of a reply would retrieve the same passages, which are parsed only once.
    """
    rng, posts = random.Random(0), {}
    bodies = (comment["body"] for comment in _records(data, "RC_tan_pairs"))
    endings = [_halves(sentence)[1] for body in bodies for sentence in _SENTENCE.findall(body)]

    def spliced(sentence: re.Match[str]) -> str:
        return f"{_halves(sentence[0])[0]} {rng.choice(endings)}"

    with _open(folder / "RC.zst", SMALL_WINDOW) as file:
        for post, comment in itertools.islice(_real_comments(data), wanted):
            posts[post["id"]] = post
            file.write(_line(comment | {"body": _SENTENCE.sub(spliced, comment["body"])}))
    with _open(folder / "RS.zst", SMALL_WINDOW) as file:
        file.writelines(map(_line, posts.values()))


def _halves(sentence: str) -> tuple[str, str]:
    words = sentence.split(" ")
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


def _real_comments(data: Path) -> Iterator[tuple[Record, Record]]:
    """Each comment with its post, thread by thread, and then again under other ids."""
    threads = defaultdict(list)
    for comment in _records(data, "RC_tan_pairs"):
        threads[comment["link_id"].removeprefix("t3_")].append(comment)
    posts = _records(data, "RS_tan_pairs")
    for copy in itertools.count():
        for post in posts:
            for comment in threads[post["id"]]:
                ids = {key: f"{comment[key]}x{copy}" for key in ("id", "link_id", "parent_id")}
                yield post | {"id": f"{post['id']}x{copy}"}, comment | ids


def _other_comments(data: Path) -> Iterator[str]:
    """As long as a real month's, and made of runs of real words.

    Whole comments would repeat within zstd's window, and decompress far faster than real ones.
    """
    rng = random.Random(0)
    month = _records(data, "RC_2005-12")
    text = " ".join(comment["body"] for comment in month + _records(data, "RC_tan_pairs"))
    words = json.dumps(text)[1:-1].split()
    runs = [" ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
    lengths = [1 + len(comment["body"].split()) // 4 for comment in month]
    subreddits = sorted({word for word in words if word.isalpha() and len(word) > 5})[:4096]
    for id, length in enumerate(itertools.cycle(lengths)):
        body = " ".join(rng.choices(runs, k=length))
        parent, score, place = id + rng.getrandbits(12), rng.getrandbits(4), rng.getrandbits(12)
        created, author = 1_400_000_000 + id // 20, rng.getrandbits(20)
        fields = parent, id, created + 30_000_000, score, subreddits[place], created, author
        yield _OTHER % (*fields, parent // 16, score, place, body, id)


def _records(data: Path, name: str) -> list[Record]:
    content = b"".join(read_chunks(source_of(f"{data}/reddit/{name}.zst")))
    return [json.loads(line) for line in content.splitlines()]


def _line(record: Record) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _open(path: Path, window_log: int) -> IO[bytes]:
    """Not at Pushshift's level, which would take an hour."""
    zstd = zstd_module()
    parameter = zstd.CompressionParameter
    options = {parameter.compression_level: 3, parameter.window_log: window_log}
    return zstd.open(path, "wb", options=options)
