package fathom.storage;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class DirectoryStoreTest extends StoreContract {
  @TempDir Path dir;

  @Override
  String locationOf(String name) {
    return dir.resolve(name).toString();
  }
}
