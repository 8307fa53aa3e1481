package fathom.tla.parse;

/** What a check does about an operator that the user's Java code overrides. */
public enum JavaPolicy {
  /** It ends as unsupported if it reaches the operator. */
  REFUSE,

  /** It runs the TLA+ definition. */
  IGNORE,

  /** It runs the Java code. */
  ALLOW
}
