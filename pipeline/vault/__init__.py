"""Labels and who is behind them: the store, identity, the owner's edits and mapping files."""
