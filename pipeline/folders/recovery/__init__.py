"""What carries RED through restores, moves and losses. Start at `reconcile`."""
