"""The user profile UP(u) = {R(u), T(u)}, from how many photos of each topic users liked."""

from dataclasses import dataclass

import numpy as np

from core.curation.arrays import Groups
from core.search.vocabulary import directions_of
from core.vision.records import Floats

_SMALL_TOPIC = 3  # photos; one keep in a topic of two is not yet a passion
_CONVINCING_PHOTOS = 2
_FULL_INTEREST = 0.6  # of the strongest
_SAME_GROUP = 0.5
_GROUP_PHOTOS = 1  # how many of a user's own photos the group's mixture is worth


@dataclass(frozen=True, eq=False)
class UserProfile:
    """Both are from 0 to 1 for each topic."""

    own: Floats  # T(u), as w(u, t)
    similar: Floats  # R(u), as Σ w(u, v) · w(v, t)


def user_profile(liked: Floats, sizes: Floats) -> UserProfile:
    """`liked` has a row for each user, the searching one first. `sizes` is the whole library's."""
    mixtures = liked / np.maximum(liked.sum(axis=1, keepdims=True), 1e-6)  # θ
    weights = _weights(liked, sizes)
    groups = user_groups(weights)
    group_mixture = mixtures[groups == groups[0]].mean(axis=0)  # π
    borrowed = min(_GROUP_PHOTOS, liked[0].sum()) * (group_mixture - mixtures[0])
    [own] = _weights(liked[:1] + borrowed, sizes)

    directions = directions_of(weights)
    closeness = (directions[1:] @ directions[0]) ** 2  # w(u, v)
    return UserProfile(own, closeness @ weights[1:] / max(1, closeness.sum()))


def user_groups(weights: Floats) -> Groups:
    """Each user joins the group whose founder they are most like, or founds one."""
    directions, founders, groups = directions_of(weights), [0], [0]
    for user in range(1, len(weights)):
        likeness = directions[founders] @ directions[user]
        if likeness.max() >= _SAME_GROUP:
            groups.append(int(likeness.argmax()))
        else:
            groups.append(len(founders))
            founders.append(user)
    return np.array(groups, np.intp)


def _weights(liked: Floats, sizes: Floats) -> Floats:
    """How much more of each topic a user likes than of the library as a whole.

    Someone who keeps a fifth of everything has no interests, however much of it is of one thing.
    """
    usual = np.minimum(liked.sum(axis=1, keepdims=True) / sizes.sum(), 1)
    excess = (liked - usual * sizes) / (sizes + _SMALL_TOPIC)
    full = np.maximum(_FULL_INTEREST * excess.max(axis=1, keepdims=True), usual / 2 + 1e-6)
    conviction = np.minimum(liked / _CONVINCING_PHOTOS, 1)
    return np.asarray(np.clip(excess / full, 0, 1) * conviction, np.float32)
