import json

import pytest

from corpora.errors import CorpusError, DamagedInput
from corpora.io.archives import File
from corpora.io.files import source_of
from corpora.sources.rotowire import read_games
from corpora.sources.samples import SAMPLES

SAMPLE = (SAMPLES / "rotowire/valid.json").read_text()


@pytest.fixture
def read(tmp_path):
    def read(content):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path = tmp_path / "games.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_games(File(source_of(str(path)))))

    return read


@pytest.fixture
def item():
    return json.loads(SAMPLE)[0]


def test_figures_are_numbers_and_not_available_is_not_zero(read, item):
    (game,) = read([item])
    assert game.teams[0].stats["TEAM-PTS"] == int(item["home_line"]["TEAM-PTS"])
    assert game.players[0].stats["PLAYER-REB"] == int(item["box_score"]["REB"]["0"])
    assert (game.players[-1].name, game.players[-1].stats) == ("Nils Everhale", {})


def test_every_player_of_a_long_box_score_is_read(read, item):
    for row in range(9, 28):
        item["box_score"]["PLAYER_NAME"][str(row)] = f"Extra Man{row}"
        item["box_score"]["PTS"][str(row)] = row
    (game,) = read([item])
    assert [line.stats["PLAYER-PTS"] for line in game.players[9:]] == list(range(9, 28))


def test_other_savings_of_a_file_give_the_same_games(read):
    games, items = read(SAMPLE), json.loads(SAMPLE)
    assert read("\ufeff" + json.dumps(items, indent=1).replace("\n", "\r\n")) == games
    assert read(SAMPLE.encode("utf-16")) == games
    assert read("\n\n".join(map(json.dumps, items))) == games
    assert (
        read([item | {"summary": " ".join(item["summary"]) + "\0\ud800"} for item in items])
        == games
    )


def test_accents_are_composed(read, item):
    assert read([item | {"summary": ["Ze\u0301b"]}])[0].summary == "Zéb"


def test_a_game_is_known_by_its_day_and_teams(read, item):
    game, retold, later = read([item, item | {"summary": ["Hi"]}, item | {"day": "02_02_31"}])
    assert game.id == retold.id != later.id


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"summary": ["Lorem", "ipsum", "dolor", "."]}, "placeholder_summary"),
        ({"summary": []}, "no_summary"),
        ({"summary": ["word"] * 20_000}, "too_long"),
        ({"box_score": []}, "malformed_game"),
        ({"home_line": None}, "malformed_game"),
    ],
)
def test_an_unusable_game_is_dropped_with_its_reason(read, item, change, reason):
    dropped, game = read([item | change, item])
    assert dropped.reason == reason
    assert game.summary


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (SAMPLE[:5000], DamagedInput, "stops early"),
        ("[" * 100_000, DamagedInput, "nested too deeply"),
        ("<html>Not found</html>", CorpusError, "found an HTML page"),
        ("mr,ref\n", CorpusError, "found plain text"),
        ('[{"title": "A paper"}]', CorpusError, "expected RotoWire's games"),
    ],
    ids=["cut", "deep", "page", "table", "other"],
)
def test_the_wrong_file_is_named(read, content, error, message):
    with pytest.raises(error, match=f"games.json: .*{message}"):
        read(content)
