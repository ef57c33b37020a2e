"""Values made from a seed: the generated inputs of a check, and the parameters of a variant."""
