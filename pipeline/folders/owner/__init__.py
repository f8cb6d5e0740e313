"""What the owner does with RED: review, corrections, the vault's upkeep and verifying."""
