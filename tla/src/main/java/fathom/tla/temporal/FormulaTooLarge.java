package fathom.tla.temporal;

/** Says which limit a formula is past. */
final class FormulaTooLarge extends Exception {
  private static final long serialVersionUID = 1;

  FormulaTooLarge(String what, int limit, String unit) {
    super(what + " more than " + limit + " " + unit);
  }
}
