import numpy as np

from core.search.ranking import equation_6, topic_interest
from core.search.users import user_groups, user_profile

SIZES = np.array([900, 50, 50, 50, 50], np.float32)


def profile(*liked):
    return user_profile(np.array(liked, np.float32), SIZES)


def test_interest_is_liking_a_topic_more_than_the_rest():
    own = profile([20, 20, 0, 1, 0]).own
    assert own[1] == 1
    assert own[[0, 2, 3, 4]].max() < 0.1


def test_keeping_a_fifth_of_everything_is_no_interest():
    assert profile(SIZES / 5).own.max() < 0.01


def test_one_opened_photo_counts_for_little():
    assert 0 < profile([0, 0.35, 0, 0, 0]).own.max() < 0.25


def test_only_similar_users_lend_their_interests():
    me, like_me, unlike_me = [0, 20, 0, 0, 0], [0, 20, 20, 0, 0], [0, 0, 0, 20, 20]
    user = profile(me, like_me, unlike_me)
    assert user.similar[2] > 0.3
    assert user.similar[3] == 0
    assert topic_interest(user, rho=0)[2] < 0.05 < topic_interest(user, rho=0.4)[2]
    assert user_groups(np.array([me, unlike_me, like_me], np.float32)).tolist() == [0, 1, 0]


def test_a_new_profile_borrows_nothing():
    assert not topic_interest(profile([0] * 5, [0, 20, 0, 0, 0])).any()


def test_mu_moves_equation_6_from_interest_to_relevance():
    relevance, interest = np.array([0.12, 0.02, 0.07]), np.array([0, 1, 0.9])
    assert [equation_6(relevance, interest, mu).argmax() for mu in (0, 0.6, 1)] == [1, 2, 0]
