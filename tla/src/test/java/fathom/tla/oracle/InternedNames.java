package fathom.tla.oracle;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import util.InternTable;
import util.UniqueString;

/**
 * The names that tla2tools has interned so far. Going back to them lets the next spec rank its own
 * names as it would in a new JVM, while the classes stay loaded and compiled.
 */
final class InternedNames {
  private final Collection<UniqueString> kept =
      List.copyOf(UniqueString.internTbl.toMap().values());

  void restore() throws ReflectiveOperationException {
    InternTable table = new InternTable(4 * kept.size());
    var put = InternTable.class.getDeclaredMethod("put", UniqueString.class);
    put.setAccessible(true);
    int lastRank = 0;
    for (UniqueString name : kept) {
      name.setLoc(-1);
      put.invoke(table, name);
      lastRank = Math.max(lastRank, name.getTok());
    }
    Field ranks = InternTable.class.getDeclaredField("tokenCnt");
    ranks.setAccessible(true);
    ranks.setInt(table, lastRank);
    UniqueString.internTbl = table;
  }
}
