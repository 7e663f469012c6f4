const REGULAR = `accept access accumulate achieve add address adjust adopt advance affect align allow appear append apply
  archive assert assign assume attach avoid await backfill batch behave belong bind block bound bump bundle bypass cache
  calculate call cancel cap capture carry cause centralize change charge check cite claim clamp clean clear clone close
  collapse collect collide combine commit compare compile complete compute concatenate configure confirm conflict connect
  consider consolidate construct consume contain continue contribute convert copy correct corrupt count couple cover crash
  create deadlock debounce declare decode decouple deduplicate default defer define delay delegate delete depend deploy
  derive destroy detect determine differ disable discard discover dispatch display distinguish diverge document double drain
  drift drop duplicate eliminate embed emit enable encode enforce ensure escape evaluate exceed exclude execute
  exercise exist exit expand expect expire explore export expose extend extract fail favor fetch filter finish fire fit fix
  flag flush follow force format forward gate generate group guarantee guard handle happen hardcode hash hoist identify
  ignore implement import improve include increase increment index inherit initialize inject inline insert inspect install
  instantiate intercept introduce invalidate invoke isolate join kill lack launch leak leverage limit list listen live load
  lock log look lower maintain manage map mark mask match measure mention merge migrate mirror miss mock modify monitor mount
  move mutate name need normalize observe occur omit open operate order overflow own parse pass patch perform persist pick pin
  place point poll populate prefer prefix prepare preserve prevent print process produce propagate protect prove provide
  publish pull push query queue quote race raise reach rebase receive recommend reconnect record recover redirect reduce
  refactor reference reflect refresh refuse regenerate register regress reject release reload rely remain remove rename render
  repeat replace replay report reproduce request require reserve resolve respect restart restore restrict restructure result
  resume retain retry return reuse reveal revert review roll round route sanitize save scan schedule scope seed select
  separate serialize serve share shift ship show simplify simulate skip sort spawn specify stage stall start state stay stop
  store stream strip stub succeed suggest supply support suppress surface survive swallow swap switch sync target terminate
  test time touch trace track treat trigger trim truncate trust try turn unify update upgrade upload use validate vary verify
  violate wait walk want warn watch widen wipe wire work wrap yield
  abort activate allocate analyze annotate attempt authenticate bleed broaden buffer cascade cast classify coerce compress
  decide decrease degrade demand deny deprecate describe diagnose download edit encrypt end enhance erase establish evict
  fake finalize flatten fold format grant harden help hurt imply inflate interpret iterate learn limit link locate loop
  matter maximize mimic minimize narrow nest notice notify offer opt optimize output pad paginate pause pay permit pipe
  preload prompt prune purge recompute recreate refund reinstall relax reorder rethrow revoke roll rotate scale search
  settle shadow shrink sign slow standardize submit substitute subscribe suspend tag tighten tolerate transform translate
  truncate type unblock unlock unmount unwrap weaken`;

const IRREGULAR = `become:became break:broke bring:brought build:built catch:caught choose:chose come:came cost:cost cut:cut
  do:did draw:drew drive:drove fall:fell find:found forget:forgot freeze:froze get:got give:gave go:went grow:grew hang:hung
  hide:hid hit:hit hold:held keep:kept know:knew lead:led leave:left let:let lose:lost make:made mean:meant override:overrode
  overwrite:overwrote put:put read:read rebuild:rebuilt rerun:reran reset:reset rewrite:rewrote run:ran say:said see:saw
  send:sent set:set sit:sat spend:spent split:split take:took tell:told throw:threw write:wrote`;

export interface Verb {
  base: string;
  form: "base" | "present" | "past" | "gerund";
}

let forms: Map<string, Verb> | undefined;

/** Knows the verbs that are common in writing about software, in all their forms. */
export function verbOf(word: string): Verb | undefined {
  forms ??= inflectAll();
  return forms.get(word.toLowerCase().replace(/^(?:re|pre|auto|hard|double|lazy)-/, ""));
}

function presentOf(base: string): string {
  if (/[^aeiou]y$/.test(base)) return `${base.slice(0, -1)}ies`;
  return /(?:[sxo]|[cs]h)$/.test(base) ? `${base}es` : `${base}s`;
}

function inflectAll(): Map<string, Verb> {
  const all = new Map<string, Verb>();
  for (const entry of `${REGULAR} ${IRREGULAR}`.split(/\s+/)) {
    const [base = "", irregularPast] = entry.split(":");
    const endsInY = /[^aeiou]y$/.test(base);
    // Both spellings are entered, with and without a doubled consonant; the wrong one never occurs.
    for (const stem of [base.replace(/e$/, ""), base + base.at(-1)]) {
      all.set(`${stem}ing`, { base, form: "gerund" });
      all.set(irregularPast ?? (endsInY ? `${base.slice(0, -1)}ied` : `${stem}ed`), { base, form: "past" });
    }
    all.set(presentOf(base), { base, form: "present" });
    all.set(base, { base, form: "base" });
  }
  return all;
}
