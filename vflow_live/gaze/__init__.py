"""Real gaze: tracker files, fixations, designed-structure labels and viewer states."""
