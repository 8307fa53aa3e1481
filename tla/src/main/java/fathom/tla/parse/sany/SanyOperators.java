package fathom.tla.parse.sany;

import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import org.jspecify.annotations.Nullable;

/** SANY's names for the constructs of the language. */
final class SanyOperators {
  private SanyOperators() {}

  /** Returns the operator of a name, for those whose arguments SANY keeps as a plain list. */
  static @Nullable Operator operator(String name) {
    return switch (name) {
      case "TRUE", "FALSE", "BOOLEAN", "STRING", "UNION", "DOMAIN", "UNCHANGED", "ENABLED" ->
          Operator.valueOf(name);
      case "\\land", "$ConjList" -> Operator.AND;
      case "\\lor", "$DisjList" -> Operator.OR;
      case "\\lnot", "\\neg" -> Operator.NOT;
      case "=>" -> Operator.IMPLIES;
      case "\\equiv" -> Operator.EQUIVALENT;
      case "=" -> Operator.EQUAL;
      case "/=" -> Operator.NOT_EQUAL;
      case "$IfThenElse" -> Operator.IF;
      case "\\in" -> Operator.IN;
      case "\\notin" -> Operator.NOT_IN;
      case "\\subseteq" -> Operator.SUBSET_OR_EQUAL;
      case "\\union" -> Operator.CUP;
      case "\\intersect" -> Operator.CAP;
      case "\\" -> Operator.SET_MINUS;
      case "SUBSET" -> Operator.POWER_SET;
      case "\\times", "$CartesianProd" -> Operator.PRODUCT;
      case "$SetEnumerate" -> Operator.SET;
      case "$Tuple" -> Operator.TUPLE;
      case "$SetOfFcns" -> Operator.FUNCTION_SET;
      case "$FcnApply", "$RcdSelect" -> Operator.APPLY;
      case "'" -> Operator.PRIME;
      case "$SquareAct" -> Operator.BOX_ACTION;
      case "$AngleAct" -> Operator.ANGLE_ACTION;
      case "\\cdot" -> Operator.COMPOSE;
      case "[]" -> Operator.ALWAYS;
      case "<>" -> Operator.EVENTUALLY;
      case "~>" -> Operator.LEADS_TO;
      case "-+->" -> Operator.WHILE_PLUS;
      case "$WF" -> Operator.WEAK_FAIRNESS;
      case "$SF" -> Operator.STRONG_FAIRNESS;
      default -> null;
    };
  }

  static Expr.@Nullable Binder binder(String name) {
    return switch (name) {
      case "$BoundedExists", "$UnboundedExists" -> Expr.Binder.EXISTS;
      case "$BoundedForall", "$UnboundedForall" -> Expr.Binder.FOR_ALL;
      case "$BoundedChoose", "$UnboundedChoose" -> Expr.Binder.CHOOSE;
      case "$SubsetOf" -> Expr.Binder.FILTER;
      case "$SetOfAll" -> Expr.Binder.MAP;
      case "$FcnConstructor", "$NonRecursiveFcnSpec" -> Expr.Binder.FUNCTION;
      case "$TemporalExists" -> Expr.Binder.TEMPORAL_EXISTS;
      case "$TemporalForall" -> Expr.Binder.TEMPORAL_FOR_ALL;
      default -> null;
    };
  }
}
