import { Markup } from './markup.ts';
import { WIDTH } from './plot.ts';

export const STYLE = new Markup(`
body { font: 16px/1.5 system-ui, sans-serif; color: #111; background: #fff; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc } h3 { margin: 2rem 0 .25rem }
li { margin: .3rem 0 }
.headline { font-size: 1.25rem; font-weight: 600 }
.warning { background: #fff4e0; border-left: 4px solid #d55e00; padding: .5rem .75rem }
.note, figcaption { color: #555; font-size: .875rem }
.scroll { overflow-x: auto; margin: .75rem 0 }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd } th { border-bottom-color: #111; vertical-align: bottom }
.text { text-align: left } .number { text-align: right } td.number { white-space: nowrap }
figure { margin: 1.25rem 0; break-inside: avoid } svg { max-width: 100%; height: auto }
.narrow { display: none }
th.long, td.text { overflow-wrap: anywhere } th.long, th.text { min-width: 7.5em }
@media screen and (max-width: ${WIDTH - 20}px) {
  .wide { display: none } .narrow { display: block } ul { padding-left: 1.25rem }
  table { font-size: .8125rem } th, td { padding: .25rem .3rem } th.text { min-width: 7em }
  /* A shadow shows that a table goes on, until it is scrolled to its end. */
  .scroll { background: linear-gradient(#fff, #fff) right / 14px 100% no-repeat local, linear-gradient(to left, #aaa, #fff) right / 14px 100% no-repeat }
}
@page { margin: 15mm }
@media print {
  body { font-size: 10.5pt; max-width: none; margin: 0; padding: 0 }
  h2, h3, h2 + .note, .test, .test + .note { break-after: avoid } tr, .scroll { break-inside: avoid }
  .scroll { overflow: visible } table { font-size: 8.5pt } th, td { padding: .15rem .35rem } th.long { min-width: 5em } th.text { min-width: 6em }
  svg { max-height: 240mm }
}
`);
