package fathom.tla.parse.text;

/** The most that the front end takes. Input past a limit is refused at once. */
public final class InputLimits {
  /** The size of a module or a config. */
  public static final int FILE_BYTES = 4 << 20;

  /** How many brackets of any kind may be open at once, in a module or a config. */
  public static final int BRACKET_DEPTH = 500;

  /**
   * The depth of a module's syntax tree. Each operator of a chain such as {@code a + b + c} adds
   * one.
   */
  public static final int SYNTAX_DEPTH = 10_000;

  /** How many modules a spec may use. */
  public static final int MODULES = 1_000;

  /** How many names all the modules may have in scope together, those of instances included. */
  public static final int SYMBOLS = 1_000_000;

  /** The size of all the classes that Java overrides use. */
  public static final int JAVA_BYTES = 16 << 20;

  private InputLimits() {}
}
