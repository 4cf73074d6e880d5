"""Finding photos by meaning, ranked by interests."""
