"""What is remembered of a box's look never stands for another look."""

import numpy as np

from vflow_live.attention import appearance


def test_a_box_measures_the_same_whatever_was_measured_before():
    random = np.random.default_rng(0)
    image = random.integers(0, 255, (60, 80, 3), np.uint8)
    boxes = np.array([[0, 0, 20, 12], [30, 20, 20, 12], [60, 48, 20, 12]], float)
    for row in random.permutation(len(image)):
        image[row] = random.integers(0, 255, 3)
        warm = vars(appearance.measure(image, boxes))
        appearance._known.clear()
        cold = vars(appearance.measure(image, boxes))
        assert all(np.array_equal(warm[name], cold[name]) for name in cold)
