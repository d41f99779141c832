"""What holds for every response format."""

from pathlib import Path
from random import Random

import pytest

from daxlab.episodes import FORMATS, Names, Offer

PLAYER_FORMATS = Path(__file__).parents[2] / "static/player/formats"
OFFER = Offer(options=(3, 1, 4), target=(1,), names=Names({3: "mip", 4: "tove"}))


def test_each_format_has_both_of_its_modules():
    assert {path.stem for path in PLAYER_FORMATS.glob("*.js")} == set(FORMATS)


@pytest.mark.parametrize("name", FORMATS)
def test_a_response_survives_the_player_and_a_table(name):
    response_format, random = FORMATS[name], Random(1)
    for _ in range(50):
        response = response_format.draw([0.5, 0.3, 0.2], OFFER, random)
        sent = response_format.as_player_sends(response, OFFER.options)
        assert response_format.from_player(sent, OFFER.options) == response
        assert response_format.read(response_format.write(response, OFFER), OFFER) == response


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("sent", [None, True, 0, 4, 1.0, " ", {}, [1, 1, 2], [[1]], [101, -1, 0], "x" * 201])
def test_what_the_player_could_not_have_sent_is_refused(name, sent):
    with pytest.raises(ValueError, match=r"\w"):
        FORMATS[name].from_player(sent, OFFER.options)
