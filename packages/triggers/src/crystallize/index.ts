export { type Derivation, type DeriveOptions, deriveTriggers, type TriggerFields } from "./derive/derive-triggers.js";
