from core.photos.places import Place, place_names


def test_positions_are_named_in_order():
    eiffel_tower, pacific, times_square, hoboken = place_names(
        [(48.8584, 2.2945), (0, -140), (40.758, -73.985), (40.744, -74.032)]
    )
    assert eiffel_tower.label == "Paris, France"
    assert pacific is None
    assert times_square == Place("New York City", "New York", "United States")
    assert hoboken.region == "New Jersey"


def test_nothing_asked_gives_nothing():
    assert place_names([]) == []


def test_a_city_state_is_named_once():
    assert Place("Singapore", "", "Singapore").label == "Singapore"
