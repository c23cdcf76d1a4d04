import gc
import pickle

import pytest

import cardhall
from cardhall.core.state import State


def test_a_view_is_bytes_with_no_way_to_the_state():
    state = cardhall.game("holdem", seats=3).deal(seed=1)
    view = state.view(state.turn)
    held = [part for part in gc.get_referents(view) if not isinstance(part, type)]
    assert {type(part) for part in held} == {bytes, int, type(state.game)}
    assert not any(isinstance(part, State) for part in vars(state.game).values())
    assert view.read("hole")[0] == (0, 0) and not view.position()["runout"].any()
    assert pickle.loads(pickle.dumps(view)) == view


def test_a_wrong_field_or_seat_is_explained():
    state = cardhall.game("holdem").deal(seed=1)
    with pytest.raises(AttributeError, match=r"it has .*to_call"):
        _ = state.view(0).tocall
    with pytest.raises(cardhall.CardhallError, match="from 0 to 1"):
        state.view(-1)
