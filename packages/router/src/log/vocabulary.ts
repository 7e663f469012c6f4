import type { Intent, Scale } from "@mem/core/internal/experience";

/** Labels with the phrases that suggest them. Of two labels with as many cues, the earlier wins. */
export type Cues<Label extends string> = readonly (readonly [Label, readonly string[]])[];

function cues<Label extends string>(lists: Record<Label, string>): Cues<Label> {
  return Object.entries<string>(lists).map(([label, list]) => [label as Label, list.split(/,\s+/)]);
}

export const INTENT_CUES: Cues<Intent> = cues({
  bugfix: `fix, bug, bugfix, hotfix, debug, crash, broken, error, fails, failure, regression, repair, flaky, not working,
    버그, 오류, 에러, 고쳐, 고치, 수정, 장애, 디버깅, 안 돼, 안됨`,
  refactor: `refactor, restructure, rename, simplify, clean up, cleanup, tidy, reorganize, deduplicate, decouple,
    리팩토링, 리팩터링, 정리, 재구성, 단순화`,
  review: "review, audit, inspect, critique, proofread, look over, 리뷰, 검토, 점검, 감사해, 검증",
  deploy:
    "deploy, deployment, release, publish, ship, roll out, rollout, roll back, rollback, 배포, 릴리스, 릴리즈, 출시",
  plan: "plan, roadmap, estimate, milestone, break down, prioritize, backlog, 계획, 기획, 로드맵, 일정",
  research:
    "research, investigate, explore, compare, evaluate, survey, find out, explain, 조사, 리서치, 비교, 분석, 알아봐",
  design: "design, redesign, architecture, wireframe, mockup, prototype, 설계, 디자인, 아키텍처",
  maintenance: "maintenance, upgrade, bump, dependencies, deprecated, chore, 유지보수, 업그레이드, 의존성",
  orchestrate: "orchestrate, coordinate, delegate, in parallel, subagents, 오케스트레이션, 병렬, 조율",
  feature: "add, implement, create, build, feature, introduce, write, 추가, 구현, 기능, 만들어, 개발, 생성",
});

export const SCALE_CUES: Cues<Scale> = cues({
  system_wide: `system wide, project wide, repo wide, whole codebase, entire codebase, across the codebase, whole project,
    entire project, whole system, entire system, whole repo, all services, all packages, every package, everywhere,
    시스템 전체, 프로젝트 전체, 전체 시스템, 전체 프로젝트, 전체 코드, 전반`,
  cross_domain: `cross domain, cross cutting, across domains, across services, across modules, across packages, full stack,
    frontend and backend, backend and frontend, client and server, 크로스 도메인, 여러 도메인, 도메인 간, 여러 서비스, 여러 모듈`,
  multi_file:
    "multi file, multiple files, several files, these files, few files, both files, all files, 여러 파일, 파일들",
  single_file: "single file, one file, this file, 단일 파일, 이 파일",
});

export const DOMAIN_CUES: Cues<string> = cues({
  auth: "auth, login, logout, oauth, jwt, password, authentication, authorization, sign in, 인증, 로그인, 권한",
  payment: "payment, billing, checkout, invoice, refund, subscription, 결제, 청구, 환불",
  database: "database, db, sql, schema, migration, postgres, 데이터베이스, 스키마, 마이그레이션, 쿼리",
  security: "security, vulnerability, xss, csrf, cve, 보안, 취약점",
  api: "api, endpoint, graphql, webhook, backend, 엔드포인트, 백엔드",
  frontend: "frontend, ui, css, component, button, layout, react, 프론트, 화면, 컴포넌트, 버튼",
  infra: "docker, kubernetes, terraform, ci, infrastructure, aws, 인프라, 도커",
  testing: "test, coverage, e2e, 테스트",
  docs: "docs, documentation, readme, changelog, 문서",
});

/** Words that make a request without saying what it is about. */
export const REQUEST_WORDS: ReadonlySet<string> = new Set(
  "please help need want like let make get use using tell give thanks hi hello src 해줘 만들어줘 주세요 해주세요 그리고".split(
    " ",
  ),
);
