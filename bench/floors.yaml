# For each scoring command, the figures past which CI fails. docs/quality.md has today's figures.
bench/quality.py bench/trades/first:
  at_most: {leak_pct_per_file: 1}
  at_least: {kept_pct: 92}
bench/quality.py bench/trades/second:
  at_most: {leak_pct_per_file: 1}
  at_least: {kept_pct: 89}
bench/quality.py bench/trades/third:
  at_most: {leak_pct_per_file: 1.5}
  at_least: {kept_pct: 87}
bench/quality.py bench/trades/fourth:
  at_most: {leak_pct_per_file: 3.5}
  at_least: {kept_pct: 88}
bench/quality.py bench/trades/fifth:
  at_most: {leak_pct_per_file: 4.5}
  at_least: {kept_pct: 86}
bench/quality.py bench/trades/sixth:
  at_most: {leak_pct_per_file: 5.5}
  at_least: {kept_pct: 85}
-m bench.gate_blinded bench/trades/first bench/trades/second bench/trades/third bench/trades/fourth bench/trades/fifth:
  at_least: {withheld_pct: 90}
../shared/score files ../shared/corpus/office:
  at_most: {leak_pct_per_file: 0.5, wrong_verdicts: 0, unreported_in_green: 0}
  at_least: {kept_pct: 96}
../shared/score files ../shared/corpus/office --with="--format native":
  at_most: {leak_pct_per_file: 0.5, wrong_verdicts: 0, unreported_in_green: 0}
  at_least: {kept_pct: 95}
../shared/score files ../shared/corpus/public:
  at_most: {wrong_verdicts: 0, unreported_in_green: 0}
  at_least: {kept_pct: 95}
../shared/score text ../shared/corpus/names/nerel-dev.jsonl:
  at_most: {leak_pct: 1, lost_pct: 2}
../shared/score text ../shared/corpus/names/nerel-dev.jsonl --case upper:
  at_most: {leak_pct: 3, lost_pct: 4}
../shared/score text ../shared/corpus/names/nerel-dev.jsonl --case lower:
  at_most: {leak_pct: 5, lost_pct: 3}
../shared/score text ../shared/corpus/names/factru-dev.jsonl:
  at_most: {leak_pct: 1, lost_pct: 2}
../shared/score text ../shared/corpus/names/factru-dev.jsonl --case upper:
  at_most: {leak_pct: 3, lost_pct: 4}
../shared/score text ../shared/corpus/names/factru-dev.jsonl --case lower:
  at_most: {leak_pct: 5, lost_pct: 3}
../shared/score text ../shared/corpus/names/taiga-dev.jsonl:
  at_most: {leak_pct: 5, lost_pct: 2.5}
../shared/score restore ../shared/corpus/names/nerel-dev.jsonl:
  at_least: {restored_pct: 90}
