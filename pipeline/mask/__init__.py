"""Replace findings with what stands in for them, and withhold what the gate doubts."""
