import { STOP_WORDS, stem } from "@mem/core/internal/text";
import { wordSet } from "./patterns.js";

/** Words that so many prompts hold that lint rule R2 refuses them as triggers. */
export const NEVER_TRIGGERS = wordSet(`
  add api branch bug build change check code commit create delete edit email error fetch file fix get help hook issue
  make merge new permission please project pull push read remove run set start test update use work write`);

/** Words that give advice its tone, and name no subject even as part of a phrase. */
const FILLER = `
  able actually against ago allow almost alone along already although always among another anyone anything anyway
  apply around ask avoid away bad become behind believe best better beyond big blindly block bring came careful cause
  certain come confirm consider correct currently decide depend despite direct directly done due easy either else enough
  ensure especially etc even ever every everything exactly except expect explicit far feedback feel find fine first
  follow forbid forget found gave get give given go goes going gone good got great happen hard hit hold however
  immediately important include inside instead keep kept know known last later least leave less let like little live
  long look lose lost lot made make manual manually many matter maybe mean mention might much must near need never new
  next none note nothing now often ok okay old one onto otherwise outside per plain please possible prefer pretty
  probably proper put quite rather really reason rely remember require right said say see seem seen several show
  shown silently simple simply since someone something sometimes soon still sure take taken tell thing think though
  three thus today together told took toward try twice two unless upon use used useful user usual via want way well went
  whatever whenever whether whole wish within without wrong yes yesterday yet`;

/** Everyday English, and the everyday words of programming. One of these triggers only as part of a phrase. */
const EVERYDAY = `
  accept access account across act action active actual address admin affect agent agree ahead alert amount analysis
  answer app appear append application approach approve area argument array assert asset assign assume async attach
  attempt attribute auth author auto automatic available await back backend background bar base basic batch begin behavior
  behaviour bit blank board body boolean bottom bound box break brief broke broken browser buffer built bump bundle
  business button bypass byte cache call callback cancel capture card care carry case catch category chain chance channel
  character chart chat checkout child choice choose class claude clean clear cli click client clone close cluster
  collect colleague color colour column combine command comment common company compare compile complete complex component
  compute concern condition config configuration configure conflict connect console const constant contain content context
  continue contract control convention convert copy core cost count cover crash critical cross current custom customer
  cut cycle daily data database date day dead deal debug decision declare deep default define definition delay deliver
  demo dependency describe description design detail detect dev develop developer device diff difference different
  directory disable discuss disk display doc document documentation domain double download draft draw drive drop dump
  duplicate dynamic early effect element empty enable end endpoint engine enter entire entity entry env environment
  equal event exact example exception execute exist exit explain export expose expression extend extension external extra
  extract face fact fail failure fall fallback false fast feature field figure fill filter final finish fire fit flag flow
  focus folder font footer force form format forward frame framework free fresh front frontend full function future gap
  gate general generate git github global goal green group grow guard guess guide half hand handle handler hang head header
  heavy height helper hid hidden hide high history home host hour html http huge human icon id idea ignore image impact
  implement implementation import improve incident index info information initial inline input insert install instance
  instruction integer integration interface internal invalid invoke item java javascript job join json jump key kill kind
  label land language large late latest launch layer layout lead learn left legacy length lesson level lib library light
  limit line link lint linter list load local location lock log logic login loop low machine main maintain major manage
  manager map mark master match max measure member memory menu message method middle min mind minor minute miss mistake
  mobile mode model modify module moment month move multi multiple name native nest network night node non normal notice
  null number object obvious offer open operation option order org origin original output overwrite overwritten override
  owner pack package page pair panel parallel param parameter parent parse parser part partial pass password past paste
  patch path pattern pay pending people perform performance person phase pick piece pin place plan platform play plugin
  point policy port position post power practice pre prepare present press prevent preview previous primary print prior
  priority private problem process prod produce product production profile program progress prompt prop property propose
  protect provide provider public purpose python quality query question queue quick quiet quote raise ran random range
  rate raw reach react ready real receive recent record red reduce refactor refer reference refresh register regular
  reject relate release remain remote rename render repeat replace reply repo report repository request rerun reset resolve
  resource respond response rest restart restore result retire retry return reuse revert review rewrite risk role roll
  root round route row rule runtime safe sample save scale scan schema scope screen script search second section secure
  security select send sense sent separate series serve server service session setting setup shape share shell ship short
  side sign signal silent similar single site size skill skip slow small solution solve sort source space spec special
  specific speed split src stack stage stale standard state statement static status stay step stop storage store story
  strategy stream strict string strip structure stuck style subject submit success suggest suite summary support surface
  switch symbol sync syntax system tab table tag talk target task team template temporary term terminal text thread throw
  ticket time tiny title todo token tool top topic total touch trace track treat tree trigger true trust turn type
  typescript typo ui undefined understand undo unique unit unknown unused upgrade upload url usage util valid validate
  value var variable verify version view visible wait walk warn warning watch web week wide width window wire word worker
  workflow workspace world worth wrap written wrote yaml year zero
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december four five six seven eight nine ten hundred thousand
  확인 사용 금지 항상 먼저 반드시 경우 파일 코드 작업 수정 필요 使用 不要 必须 需要 可以 文件 代码 运行 之前 之后 问题 时候 用户 修改
  する ない こと 必ず 場合 確認 ファイル コード`;

let fillerStems: ReadonlySet<string> | undefined;
let everydayStems: ReadonlySet<string> | undefined;

export function isFiller(word: string): boolean {
  fillerStems ??= new Set([...wordSet(FILLER)].map(stem));
  return STOP_WORDS.has(word) || fillerStems.has(stem(word));
}

/** Whether a lower-case word, in any inflection, is too common to say what a prompt is about. */
export function isCommonWord(word: string): boolean {
  everydayStems ??= new Set([...wordSet(EVERYDAY), ...NEVER_TRIGGERS].map(stem));
  return isFiller(word) || everydayStems.has(stem(word));
}
