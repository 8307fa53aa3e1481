package fathom.tla.stdlib.natives;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Value;

/** The pure operators of {@code TLCExt} that TLA+ cannot define. */
public final class TlcExtModule {
  private TlcExtModule() {}

  public static Value modelValue(EvalContext context, String name) {
    return context.names().modelValue(name);
  }

  /** The numbers are Fathom's own, and differ from TLC's. */
  public static int fingerprint(Value value) {
    return (int) value.high();
  }
}
