"""How a report looks, on a phone, a wide screen and paper."""

from nnsim.teaching.worksheets import web_page

STYLE = (
    web_page.STYLE
    + """
body { font: 16px/1.5 system-ui, "Segoe UI", sans-serif; color: #1d232b; background: #f3f5f8;
  max-width: 52em; margin: 0 auto; padding: 1em; overflow-wrap: anywhere; }
header, section { background: #fff; border: 1px solid #dde2e8; border-radius: 10px;
  padding: 1em 1.4em; margin-bottom: 1em; }
h1 { font-size: 1.6em; line-height: 1.25; margin: .2em 0; }
h2 { font-size: 1.15em; margin: 0; display: flex; gap: 1em; justify-content: space-between;
  align-items: baseline; }
h3, summary { font-size: .85em; font-weight: 600; color: #566170; margin: 1.1em 0 .2em; }
summary { cursor: pointer; }
a { color: #1a5fb4; text-decoration: none; }
.quiet { color: #566170; }
.total { font-size: 1.5em; font-weight: 600; }
.points { font-size: .9rem; font-weight: 600; white-space: nowrap; border-radius: 1em;
  padding: .1em .7em; background: #e9ecf0; }
.full { background: #dcf2e1; color: #14602a; }
.some { background: #fdf0cf; color: #6d4c00; }
.none { background: #fbe2e0; color: #962018; }
.tasks { width: 100%; }
.tasks td { border-width: 1px 0 0; border-color: #e9ecf0; text-align: left; padding: .3em 0; }
.tasks td + td { text-align: right; padding-left: 1em; }
.typed { white-space: pre-wrap; }
.answer, .slip, .comment { border-left: 4px solid #b9c1cc; background: #f6f7f9;
  padding: .1em .9em; margin: .3em 0; }
.slip { border-color: #e0a020; background: #fffaf0; }
.comment { border-color: #3b7dd8; background: #f0f6ff; }
.steps td:last-child, .steps th:last-child { text-align: left; }
@media (max-width: 32em) { body { padding: .4em; } header, section { padding: .8em; } }
@media print { body { background: none; font-size: 10.5pt; } h2, h3, h4 { break-after: avoid; } }
"""
)
