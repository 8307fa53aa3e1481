package fathom.tla.stdlib.natives;

import fathom.tla.value.EvalError;

/** The one pure operator of {@code IOUtils}. */
public final class IoUtilsModule {
  private IoUtilsModule() {}

  public static int atoi(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new EvalError("atoi needs the text of a 32-bit integer, but found \"" + text + "\"");
    }
  }
}
