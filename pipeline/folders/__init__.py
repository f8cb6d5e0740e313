"""RED and GREEN: the batch, the daemon, their records, and what the owner can do with them."""
