package fathom.storage;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends StoreContract {
  @TempDir Path dir;

  @Override
  public String locationOf(String name) {
    return dir.resolve(name).toString();
  }
}
