// English that several packages look for, as alternatives to put into a regular expression.

export const DO_NOT = "do not|don['’]?t";

/** How an order not to do something begins. */
export const PROHIBITION = `never|avoid|${DO_NOT}`;

/** A word or an ending that turns a statement round. */
export const NEGATION = "\\b(?:never|not?)\\b|n['’]t";
