"""A report as one HTML page with no script, which loads nothing from anywhere."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from html import escape

from pipeline.folders.audit import CAUSES, DECISIONS, RESULTS
from pipeline.folders.report import Report

_MAX_DAYS = 45
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { font-size: 1.1rem; margin-top: 2rem } .note { color: #52606d }
.green { --c: #2f855a } .partial { --c: #d69e2e } .quarantined { --c: #c53030 }
.tiles { display: flex; flex-wrap: wrap; gap: 1rem }
.tiles p { flex: 1; margin: 0; padding: .6rem 1rem; background: #f5f7fa; border-left: 5px solid var(--c, #3e6fa8) }
.tiles b { display: block; font-size: 1.8rem }
table { width: 100%; border-collapse: collapse } th { font-weight: normal; text-align: left; width: 42% }
th, td { padding: .2rem .6rem .2rem 0; border-bottom: 1px solid #e4e7eb }
td.n { text-align: right; width: 5rem; font-variant-numeric: tabular-nums }
svg { display: block; width: 100%; height: .9rem } rect { fill: var(--c, #3e6fa8) }
"""
_LIMITS = (
    "This page is made from the audit log alone, which has no place for a personal value or a file name. "
    "A file that was built twice counts twice. The published copies are pseudonymised, not anonymous: whoever holds "
    "the vault can reverse them, detection can miss a value, and context can still point to a person."
)


def page(report: Report) -> str:
    tiles = [f'<p class="{result}"><b>{count:,}</b>{result}</p>' for result, count in report.files.items()]
    tiles.append(f"<p><b>{sum(report.hidden.values()):,}</b>values hidden</p>")
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            f"<title>pii-mask report</title><style>{_STYLE}</style><h1>pii-mask report</h1>",
            f'<p class="note">{escape(heading(report))}</p><div class="tiles">{"".join(tiles)}</div>',
            _chart("Files over time", _timeline(report.days)),
            *(_chart(title, {name: {"": n} for name, n in rows.items()}) for title, rows in sections(report).items()),
            f'<h2>What this page is</h2><p class="note">{_LIMITS}</p></html>\n',
        ]
    )


def heading(report: Report) -> str:
    if not report.first or not report.last:
        return f"{report.scope}: nothing is on record."
    return f"{report.scope}: {report.first:%Y-%m-%d %H:%M} to {report.last:%Y-%m-%d %H:%M %Z}."


def sections(report: Report) -> dict[str, Mapping[str, int]]:
    return {
        "Values hidden, by type": report.hidden,
        "Why files or fragments were held": {CAUSES.get(code, code): n for code, n in report.causes.items()},
        "Presets": report.presets,
        "Withdrawals and the owner's actions": {DECISIONS.get(code, code): n for code, n in report.actions.items()},
    }


def _timeline(days: Mapping[str, Mapping[str, int]]) -> Mapping[str, Mapping[str, int]]:
    if len(days) <= _MAX_DAYS:
        return days
    months: dict[str, Counter[str]] = defaultdict(lambda: Counter(dict.fromkeys(RESULTS, 0)))
    for day, files in days.items():
        months[day[:7]].update(files)
    return months


def _chart(title: str, rows: Mapping[str, Mapping[str, int]]) -> str:
    """A table with a bar in each row. A bar's parts are named by their style."""
    if not rows:
        return ""
    longest = max(sum(parts.values()) for parts in rows.values()) or 1
    lines = []
    for name, parts in rows.items():
        bars, done = [], 0
        for style, count in parts.items():
            place = f'x="{done / longest:.2%}" width="{count / longest:.2%}" height="100%"'
            bars.append(f'<rect class="{style}" {place}><title>{count} {style}</title></rect>')
            done += count
        lines.append(f'<tr><th>{escape(name)}</th><td class="n">{done:,}</td><td><svg>{"".join(bars)}</svg></td></tr>')
    return f"<h2>{escape(title)}</h2><table>{''.join(lines)}</table>"
