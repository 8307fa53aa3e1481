package fathom.tla.oracle;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;

/**
 * The names that tla2tools has interned so far. Going back to them lets the next spec rank its own
 * names as it would in a new JVM, while the classes stay loaded and compiled.
 */
final class InternedNames {
  private final Class<?> nameType;
  private final Field table;
  private final List<?> kept;

  /** Takes those of the copy of tla2tools in a class loader. */
  InternedNames(ClassLoader loader) throws ReflectiveOperationException {
    nameType = loader.loadClass("util.UniqueString");
    table = nameType.getField("internTbl");
    Object names = table.getType().getMethod("toMap").invoke(table.get(null));
    kept = List.copyOf(((Map<?, ?>) names).values());
  }

  void restore() throws ReflectiveOperationException {
    Object fresh = table.getType().getConstructor(int.class).newInstance(4 * kept.size());
    Method put = table.getType().getDeclaredMethod("put", nameType);
    put.setAccessible(true);
    Method setLocation = nameType.getMethod("setLoc", int.class);
    Method rank = nameType.getMethod("getTok");
    int lastRank = 0;
    for (Object name : kept) {
      setLocation.invoke(name, -1);
      put.invoke(fresh, name);
      lastRank = Math.max(lastRank, (Integer) rank.invoke(name));
    }
    Field ranks = table.getType().getDeclaredField("tokenCnt");
    ranks.setAccessible(true);
    ranks.setInt(fresh, lastRank);
    table.set(null, fresh);
  }
}
