"""Replace findings with what stands in for them, and withhold a doubt that cannot be pinned to its words."""
