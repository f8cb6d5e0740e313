# For each scoring command, the figures past which CI fails. docs/quality.md has today's figures.
bench/quality.py bench/trades/first:
  at_most: {leak_pct_per_file: 1.5}
  at_least: {kept_pct: 88}
../shared/score files ../shared/corpus/office:
  at_most: {leak_pct_per_file: 0.5, wrong_verdicts: 0, unreported_in_green: 0}
  at_least: {kept_pct: 96}
../shared/score files ../shared/corpus/public:
  at_most: {wrong_verdicts: 0, unreported_in_green: 0}
  at_least: {kept_pct: 95}
