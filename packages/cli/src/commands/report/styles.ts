export const STYLES = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --rule: #e6e5e0; --track: #f0efeb; --ink: #1c1d21; --muted: #64666e;
  --accent: #4353d9; --faint: #c3c8ee; --good: #14784f; --warn: #96600a; --bad: #c2362f;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111216; --card: #1a1b21; --rule: #2b2d36; --track: #24262e; --ink: #ececef; --muted: #9b9eaa;
    --accent: #8e9bff; --faint: #414775; --good: #54c795; --warn: #e6b055; --bad: #ff857b;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; min-width: 0; }
body {
  max-width: 1080px; margin: auto; padding: 48px 24px 64px; background: var(--page); color: var(--ink);
  font: 14px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere;
}
ul { list-style: none; }
svg { display: block; flex: none; }
small, time, .detail, .legend, footer { color: var(--muted); font-size: 12.5px; font-weight: 400; }
small { white-space: nowrap; }
code { padding: 2px 6px; border-radius: 5px; background: var(--track); color: var(--ink); font: 12px ui-monospace, Menlo, Consolas, monospace; white-space: nowrap; }
h1 { font-size: 34px; line-height: 1.15; letter-spacing: -.025em; }
h2 { margin: 40px 0 14px; font-size: 19px; letter-spacing: -.015em; }
h3 { font-size: 14px; font-weight: 600; }
.accent { --tone: var(--accent); } .faint { --tone: var(--faint); }
.good { --tone: var(--good); } .warn { --tone: #e8a723; } .bad { --tone: var(--bad); }
rect { fill: var(--tone); }

.masthead, .card > header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: last baseline; gap: 6px 16px; }
.eyebrow { margin-bottom: 4px; color: var(--accent); font-weight: 600; }
.tiles, .cards { display: grid; gap: 14px; }
.tiles { grid-template-columns: repeat(4, 1fr); margin-top: 24px; }
.cards { grid-template-columns: 1fr 1fr; }
.card { display: flex; flex-direction: column; padding: 18px 20px; border: 1px solid var(--rule); border-radius: 12px; background: var(--card); break-inside: avoid; }
.card > header { margin-bottom: 16px; }
.card > footer { display: flex; align-items: center; gap: 12px; margin-top: auto; padding-top: 14px; }
.command { margin-left: auto; }
.wide { grid-column: 1 / -1; }
.tall { grid-row: span 2; }
.tiles a { color: inherit; text-decoration: none; }
.tiles a:hover { border-color: var(--accent); }
.tiles span { font-weight: 500; }
.tiles strong { margin: 2px 0; font-size: 32px; font-weight: 650; letter-spacing: -.03em; }
.tiles small { white-space: normal; }

.row { display: flex; justify-content: space-between; align-items: baseline; gap: 16px; }
.row > :last-child { flex: none; }
.row > :first-child { flex: 1; overflow: hidden; }
.value { font-weight: 600; font-variant-numeric: tabular-nums; text-align: right; }
.count { display: inline-block; margin-left: 12px; white-space: nowrap; }
.title { margin-right: 6px; }
.ruled li + li { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--rule); }
.bars { display: grid; gap: 13px; }
.spread { flex: 1; align-content: space-between; }
.bar { margin-top: 5px; border-radius: 4px; background: var(--track); }
.bar + .detail { margin-top: 5px; }
.side { display: block; margin-bottom: 4px; padding-left: 10px; border-left: 2px solid var(--faint); }
.record { display: flex; align-items: center; align-self: center; gap: 12px; }
.record .value { width: 40px; }
.chips, .legend { display: flex; flex-wrap: wrap; gap: 6px; }
.chips li { padding: 3px 10px; border: 1px solid var(--rule); border-radius: 7px; }
.legend { gap: 2px 14px; }
.legend i { display: inline-block; width: 8px; height: 8px; margin-right: 6px; border-radius: 2px; background: var(--tone); }
.badge { padding: 2px 8px; border-radius: 99px; background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone); font-size: 11.5px; font-weight: 600; white-space: nowrap; }
.badge.faint { --tone: var(--muted); }
.badge.warn { --tone: var(--warn); }
.empty { display: grid; flex: 1; place-items: center; padding: 22px 16px; border: 1px dashed var(--rule); border-radius: 8px; color: var(--muted); line-height: 1.7; text-align: center; }

.plot { padding: 0 6px 0 42px; }
.plot svg { overflow: visible; }
.plot line { stroke: var(--rule); }
.plot text { fill: var(--muted); font-size: 11.5px; }
.plot polygon { fill: var(--accent); opacity: .08; }
.plot polyline { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.plot circle { fill: var(--card); stroke: var(--accent); stroke-width: 2; }
.plot g:hover circle, .plot g:hover rect { fill: var(--accent); }

@media (max-width: 720px) {
  body { padding: 28px 14px 40px; }
  .tiles { grid-template-columns: 1fr 1fr; gap: 10px; }
  .cards { grid-template-columns: 1fr; gap: 10px; }
  .card { padding: 15px 16px; }
  .row:has(.count) { flex-wrap: wrap; row-gap: 0; }
  .row:has(.count) > * { flex: auto; }
}
`;
