// Sources of patterns over lower-case text, in English and Korean. They are compiled at first use.

export const PHRASES = {
  /** Set phrases, and clauses that describe some other case. They are cut before the rest is read. */
  harmless: [
    String.raw`\b(?:no (?:problem|worries|rush|need|(?:more )?(?:errors?|failures?|issues?))|not bad|nothing(?:'s| is)? wrong|never ?mind)\b`,
    String.raw`\b(?:where|if|in case|unless|whether|so that|make sure|ensure)\b[^,.!?\n]*`,
    "아니면",
  ],
  /** Turns down an offer, which says nothing of the work. */
  declines: [
    String.raw`^(?:no|nope|nah)\b[,.! ]*(?:thanks|thank you|thx|ty\b|not (?:now|yet|needed|necessary|for now)|(?:that|it)(?:'s| is) (?:all|it|fine|ok|okay|good|enough)|(?:i'm|we're|all) (?:good|set|done)|leave it|skip)`,
    "^아니(?:요|오|야)?[,. ]*(?:괜찮|됐)|^괜찮",
  ],
  /** Finds fault with the last result. */
  objects: [
    String.raw`^(?:no|nope|nah|wrong|incorrect|stop)(?:$|\s?[,.!:;—-]| (?:no|not|wait|that|this|it|i|we|you|don't|use)\b)`,
    String.raw`^(?:please )?(?:undo|revert|roll back)(?:$|[.!]| (?:that|this|it|those|your|what|the (?:last|change))\b)`,
    String.raw`\b(?:that|this|it)(?:'s| is| was| looks| seems) (?:all |just |still )?(?:wrong|incorrect|broken|not (?:right|correct|good|it|working|perfect|enough|what|how|true))\b`,
    String.raw`\bnot what i (?:asked|want|meant|said|expect)|^not (?:quite|right|good|great|perfect|like that)\b`,
    String.raw`(?:^|\b(?:that|this|it|still) )(?:didn't|did not|doesn't|does not) (?:seem to )?(?:work|help|fix)`,
    String.raw`\bstill (?:fail|broken|wrong|crash|happen|get|see|(?:the )?same|not?\b|\w+n't|did not|does not|ha(?:s|ve) the|(?:an? )?(?:issue|problem|error))|^same (?:error|issue|problem|result)`,
    String.raw`\byou (?:just |also )?(?:broke|forgot|missed|ignored|misunderstood|shouldn't|should not|weren't supposed|were not supposed)|\bi told you\b`,
    String.raw`(?:^|\bbut )you (?:didn't|did not|never|haven't|have not)\b|\bwhy did(?:n't)? you not\b|\bwhy didn't you\b`,
    String.raw`\bi (?:meant|was talking about|didn't ask|did not ask|(?:don't|do not) like)\b|^(?:that's the )?wrong \w+(?:$|[,.!])`,
    // "It" and "that" at the start can only be the last result, and "now" blames it.
    String.raw`^(?:(?:but|now) )?(?:that|it|this) (?:just |now )?(?:broke|breaks|failed|fails|crashed|crashes|throws|hangs)\b`,
    "^(?:(?:that|it|this) )?(?:didn't|did not|doesn't|does not|won't) (?:compile|build|run|start|pass)(?:$|[,.!]| now| any)",
    String.raw`^(?:the )?(?:\w+ ){1,2}(?:(?:is|are) now (?:broken|failing)|(?:is broken|are broken|is failing|are failing|fails?) now)|^now (?:the )?(?:\w+ ){1,2}(?:broken|fail)`,
    "^(?:안 ?(?:돼|되는데|되네|됨)|(?:에러|오류)가? ?(?:나|났))",
    "^아니|^아냐|그게 아니|틀렸|잘못 ?(?:했|됐|고쳤|만들)|되돌려|(?:여전히|아직도?) ?안 ?(?:돼|되|됨)|안 ?좋아|별로(?:야|네|예요)",
  ],
  retries: [
    "^(?:please )?(?:try (?:it |that )?again|retry(?:$|[.!])|redo(?:$|[.!]| it| that)|(?:do|run) (?:it|that) again)",
    "^다시(?:$| ?해)",
  ],
  /** Says that something does not work, in the user's words or a program's. */
  reportsFault: [
    String.raw`\b(?:fail(?:s|ed|ing)|crash(?:es|ed|ing)|broken?|breaks|bugged|buggy|hangs|throws|panics|segfaults?|stuck|tim(?:es|ed) out|errors out)\b|\btests? fail\b`,
    String.raw`\b(?:(?:does|do|did|is|are|was|wo|ca)(?:n't| not|nnot)|not|no longer) (?:(?:\w+ly|even|seem to|be|being|get) ){0,2}(?:work|load|show|see\b|render|start|build|compil|pass|run|open|appear|display|updat|resolv|chang|find|found|correct|right)`,
    String.raw`\b(?:is|are|looks?|seems?) (?:\w+ )?(?:wrong|incorrect|missing|off|empty|outdated|too \w+)\b|\bnothing (?:happens|changed)`,
    String.raw`\b(?:get|gets|getting|got|see|seeing|gives?|returns?|shows?|pops?|there(?:'s| is| are| was)) (?:\w+ ){0,2}(?:errors?|exceptions?|bugs?|issues?|problems?|regression|[45]\d\d)\b`,
    String.raw`(?:error|exception|fatal|panic)(?:\[\w+\])?:|\b(?:traceback|uncaught|permission denied|no such file|exit (?:code|status) [1-9])|\w:\d+:\d+: `,
    String.raw`\bfix (?:the|this|that|these|those|your) (?:ci|build|pipeline|tests?|errors?|failures?)\b`,
    "실패(?:해|했|하|합)|안 ?(?:돼|되는|되네|됨|나와)|(?:에러|오류)가? ?(?:나|났|발생)",
  ],
  /** Opens an order for new work, which may mention faults without reporting one. */
  orders: [
    String.raw`^(?:(?:ok|okay|now|next|then|also|and|please|let's|can you|could you|can we)[,:]? )*(?:add|create|write|implement|document|handle|log|rename|translate|commit|push|generate|draft)\b(?! (?:fail|is|was|does|did))`,
  ],
  praises: [
    String.raw`(?:^|[,.!] |^(?:ok|okay|yes) )(?:perfect|great|excellent|awesome|amazing|nice|cool|brilliant|wonderful|exactly|(?:very |all )?good|thanks|thank you|thx)(?:$|\s?[,.!—-]| (?:job|work|thanks|now|a lot|so much|commit|let's|can|please)\b)`,
    String.raw`\b(?:lgtm|well done|love it|much better|looks (?:good|great|perfect)|(?:that|it|this) work(?:s|ed)(?:$|[,.!]| now)|works (?:now|great|perfectly)|(?:that's|that is|this is) (?:perfect|great))|👍`,
    String.raw`(?:^|\s)(?:좋아(?:요)?(?:$|[\s,.!~])|좋네|좋습니다|완벽(?:$|[.!~]|해|하네|합니다)|수고|고마워|감사합니다|잘했|잘 ?(?:돼|됐|되네))`,
  ],
  /** Answers the agent, tells it to go on, or asks about the work. */
  staysOnIt: [
    String.raw`^(?:(?:ok|okay|so|and|now)[,.]? )*(?:wait|hm+|but|actually|sorry|maybe|continue|(?:can you )?resume|proceed|go on|keep going|go ahead|yes|yeah|yep|sure|y|option \w|(?:let's |please )?do (?:it|that|this|both|all|\w))\b`,
    String.raw`^(?:ok|okay|\w|\d+)[.!]?$|^\d[.)] `,
    String.raw`^(?:(?:ok|okay|so|and)[,.]? )*(?:why|how|which|where|what(?!'?s next| next)|(?:is|are|was|were|does|did|should|would|have|has|can)n't|is|are|was|were|does|did|should|would|do (?:we|you|i))\b`,
    "^(?:왜|계속|잠깐)",
  ],
  /** A question that asks for work. */
  requests: [String.raw`\b(?:(?:can|could|would|will) (?:you|we)|please|let's|what'?s next)\b|줘|주세요`],
} as const;
