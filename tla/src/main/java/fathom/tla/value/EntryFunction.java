package fathom.tla.value;

import org.jspecify.annotations.Nullable;

/**
 * The function of some {@link Entries}. Like an {@link EntrySet}, it reads the state until listed.
 */
public final class EntryFunction extends UnlistedFunction {
  final Entries entries;
  private @Nullable FunctionValue listed;

  EntryFunction(Entries entries) {
    this.entries = entries;
  }

  boolean isListed() {
    return listed != null;
  }

  @Override
  @Nullable Value find(Value key) {
    return listed == null ? entries.find(key) : Functions.find(listed, key);
  }

  @Override
  SetValue domain() {
    return listed == null ? entries.domain() : listed.domain();
  }

  @Override
  public FunctionValue explicit() {
    if (listed == null) {
      listed = (FunctionValue) entries.list();
    }
    return listed;
  }

  @Override
  public boolean isPlainData() {
    return isListed();
  }
}
