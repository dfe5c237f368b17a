"""From variants to a test on real visitors and back: export, plan, analyze, apply."""
