"""Where viewers look, and in what order: predicting it from a screenshot and boxes, and learning it from a study."""
