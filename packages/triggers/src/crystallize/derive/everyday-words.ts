/** Everyday English and the everyday words of programming, then a few of Korean, Chinese and Japanese. */
export const EVERYDAY_WORDS: string = `
  adding driven frozen broke chosen thrown understood
  ability absent absolute abstract accept access accident accord account accurate achieve across act action active
  actual additional address adjust admin adopt advance advice affect afford afternoon age agent agree ahead aim alert
  align alive alternative ambiguous amount analysis annoy answer apart app apparent appear append application
  appreciate approach appropriate approve april area argument arrange array arrive article aside aspect assert asset
  assign assist associate assume assumption async attach attempt attention attribute august auth author authoritative
  authority auto automatic available average await aware back backend background backward balance bar bare base
  baseline basic basis batch beat begin behavior behaviour belong benefit bind bit black blame blank blind blue board
  body book boolean bother bottom bought bound box brand break breakdown brief broad broke broken brought browser
  buffer built bulk bump bundle burn business busy button buy bypass byte cache calculate call callback cancel
  candidate canonical capable capacity capture card care carry case catch category caught center centre chain
  challenge chance channel character chart chat cheap checkout child choice choke choose circle cite city claim
  clarify class classic claude clean clear clever cli click client clone close cluster coherent cold colleague collect
  color colour column combine command comment common communicate community company compare comparison competent
  compile complain complete complex complicate component comprehensive compute concept concern concise conclude
  concrete condition confident config configuration configure conflict confuse connect consequence consistent console
  const constant construct consume contact contain content context continue contract contribute control convenient
  convention conversation convert cool coordinate copy core corner correction cost count country couple course cover
  crash create creation criteria critical cross culture curious current custom customer cut cycle daily damage danger
  dark data database date day dead deadline deal debug december decision declare deep deeper default defer define
  definition delay deliberate deliver demand demo deny dependency derive describe description design desire destroy
  destructive detail detect determine dev develop developer device diff differ difference different difficult
  directory disable discipline discover discuss disk display distinct distinguish divide doc document documentation
  domain door double doubt download draft draw drift drive drop drove dry dump duplicate duration dynamic earlier
  early earn ease edge effect efficient effort eight element eliminate embed emit emphasis empty enable encounter
  encourage end endpoint enforce engine engineer enhance enjoy enter entire entity entry env environment equal
  essential establish estimate evaluate evening event eventual evidence exact example exceed exception exclude execute
  exercise exist exit expand expensive experience experiment explain explanation explore export expose expression
  extend extension external extra extract eye face fact factor fail failure fair faith fake fall fallback false
  familiar family fancy fast faster fat fault favor favour fear feature february feed fell felt fewer field fight
  figure fill filter final finding finish fire firm fit five flag flat flip floor flow focus folder font footer force
  form formal format former forward foundation four fourth fragile frame framework free frequent fresh friday friend
  front frontend frustrate full function fundamental further future gain game gap gate gather general generate generic
  genuine git github glance global goal gradual grant green grew ground group grow guarantee guard guess guidance
  guide guideline habit half halt hand handle handler hang happy harder harm hate head header health hear heard heart
  heavy height held helper helpful hid hidden hide high higher highlight hint history home honest honor hope host hot
  hour house html http huge human hundred hurt icon id idea ideal identical identify identity ignore image imagine
  impact implement implementation imply import impossible improve incident inconsistent incorrect increase indeed
  independent index indicate individual infer influence info inform information inherit initial inline input insert
  insight inspect install instance instant instruction integer integration intend intent intention interact interest
  interface interfere internal interpret interrupt introduce invalid investigate invoke involve isolate item iterate
  january java javascript job join json judge judgment july jump june justify key kill kind knew knowledge label lack
  land language large larger late latest launch layer layout lazy lead leader leak leaky learn left legacy legitimate
  length lesson letter level lib library lie life lift light likely limit line link lint linter list listen literal
  load local location lock log logic login longer loop loose loss loud love low lower luck machine magic main maintain
  major maker manage manager manner map march margin mark market massive master match material matrix max maximum
  meaning meant measure mechanism medium meet member memory mental menu mess message met metadata method mid middle
  min mind minimal minimum minor minute mirror mislead mismatch miss mistake mix mobile mode model modern modify
  module moment monday monitor month morning motivate move multi multiple multiply name narrow native natural nature
  neat necessary negative neither nest network nice night nine nobody node noise noisy non normal notable notice
  notion november null number numerous object observe obsolete obtain obvious occasion occur october odd offer office
  official older omit ongoing open operate operation operator opinion opportunity opposite opt optimal optimize option
  order ordinary org organize origin original outcome outdated output overall overhead overlap override overview
  overwrite overwritten owe owner pack package page paid pain pair panel paper paragraph parallel param parameter
  parent parse parser part partial particular party pass password past paste patch path pattern pause pay peak pending
  people perfect perform performance period permanent permit persist person personal perspective phase phone phrase
  physical pick picture piece pile pin place plan platform play plenty plugin plus point policy polish poor popular
  port portion position positive post potential power practical practice pre precede precise predict preference
  premature prepare presence present preserve press pressure pretend prevent preview previous price primary principle
  print prior priority private proactive probable problem procedure proceed process prod produce product production
  professional profile program progress promise promote prompt proof prop property proposal propose protect prove
  provide provider public pure purpose pursue push python qualify quality query question queue quick quiet quote
  radical raise ran random range rapid rare rate raw reach react readable reader ready real realistic reality realize
  reasonable recall receive recent recognize recommend record recover recur red redo reduce redundant refactor refer
  reference reflect refresh refuse regard regardless register regression regular reject relate relation relationship
  relative release relevant reliable remain remind reminder remote rename render repair repeat replace reply repo
  report repository represent reproduce request requirement rerun research reserve reset residual resolve resource
  respect respond response responsible rest restart restore restrict result resume retain retire retry return reuse
  reveal reverse revert review rewrite rich rid ride rise risk robust role roll room root rough round route routine
  row rule runtime rush safe safety sake sample satisfy saturday save saw scale scan scenario schema scope scratch
  screen script search season second section secure security seek select selection send senior sense sensible
  sensitive sent sentence separate september sequence series serious serve server service session setting settle setup
  seven severe shallow shape share sharp shell shift ship short shorter shot shut sibling side sign signal significant
  silent similar single sit site situation six size skill skip sleep slight slip slow slower small smaller smart
  smooth soft software sole solid solution solve somehow somewhere sorry sort sound source space spare speak spec
  special specific specify speed spend spent spin spirit split spot spread src stable stack stage stale stand standard
  state statement static status stay steady step stick stood stop storage store story straight strange strategy stream
  strength stress strict strike string strip strong structure struggle stuck study stuff style subject submit
  substantial subtle succeed success sudden suffer sufficient suggest suggestion suit suite summary sunday supply
  support suppose surface surprise surround survive suspect swap sweep switch symbol sync syntax system tab table tag
  talk target task taste teach team technical technique technology template temporary ten tend tension term terminal
  text theory thick thin third thorough thought thousand thread throughout throw thursday ticket tidy tie tight time
  tiny tip tired title todo token tomorrow tone tonight tool top topic total touch tough trace track traditional train
  transfer transform transition trap treat tree trick tricky trigger trip trivial trouble true truly trust truth
  tuesday turn tweak type typescript typical typo ugly ui ultimate unable unclear undefined understand undo unexpected
  unique unit universal unknown unlike unnecessary unrelated unsafe unused upgrade upload upper upstream urgent url
  usage util vague valid validate valuable value var variable variant variety various vary verbose verification verify
  version versus view violate visible visit visual vital voice wait walk warm warn warning waste watch weak web
  wednesday week weight weird welcome white wide width wild willing win window wipe wire wise wonder word worker
  workflow workspace world worry worse worst worth wrap written wrote yaml year young zero
  매일 모든 절대 직접 대신 확인 사용 금지 항상 먼저 반드시 경우 파일 코드 작업 수정 필요 使用 不要 必须 需要 可以 文件 代码 运行 之前 之后 问题
  时候 用户 修改 する ない こと 必ず 場合 確認 ファイル コード`;
