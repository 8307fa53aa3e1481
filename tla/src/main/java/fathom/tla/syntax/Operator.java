package fathom.tla.syntax;

/**
 * The operators of the language itself. Arguments come in the order of the text, except as noted.
 */
public enum Operator {
  TRUE,
  FALSE,
  BOOLEAN,
  STRING,
  /** Infix or a bulleted list: any number of arguments. */
  AND,
  /** Infix or a bulleted list: any number of arguments. */
  OR,
  NOT,
  IMPLIES,
  EQUIVALENT,
  EQUAL,
  NOT_EQUAL,
  IF,
  /** Guard, value, guard, value and so on. An odd last argument is the {@code OTHER} value. */
  CASE,
  IN,
  NOT_IN,
  SUBSET_OR_EQUAL,
  CUP,
  CAP,
  SET_MINUS,
  POWER_SET,
  UNION,
  PRODUCT,
  SET,
  TUPLE,
  /** Field name as a string, value, and so on. */
  RECORD,
  /** Field name as a string, set, and so on. */
  RECORD_SET,
  FUNCTION_SET,
  /** A function and one argument. {@code r.f} has a string, and {@code f[a, b]} a tuple. */
  APPLY,
  DOMAIN,
  PRIME,
  UNCHANGED,
  ENABLED,
  /** {@code [A]_v}: the action, then the subscript. */
  BOX_ACTION,
  /** {@code <<A>>_v}: the action, then the subscript. */
  ANGLE_ACTION,
  /** {@code A \cdot B}. */
  COMPOSE,
  ALWAYS,
  EVENTUALLY,
  LEADS_TO,
  WHILE_PLUS,
  /** {@code WF_v(A)}: the subscript, then the action. */
  WEAK_FAIRNESS,
  /** {@code SF_v(A)}: the subscript, then the action. */
  STRONG_FAIRNESS
}
