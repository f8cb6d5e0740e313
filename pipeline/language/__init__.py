"""Russian text as such: the normalised view, tokens, morphology and declension."""
