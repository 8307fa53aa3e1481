package fathom.runner.engine;

import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** A real store, for a test to change one or two methods of. */
class ForwardingStore implements Store {
  private final Store store;

  ForwardingStore(Path dir) {
    store = Stores.at(dir.toString());
  }

  @Override
  public String location() {
    return store.location();
  }

  @Override
  public boolean create(String name, byte[] content) throws IOException {
    return store.create(name, content);
  }

  @Override
  public Upload upload(String name) throws IOException {
    return store.upload(name);
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    return store.read(name, offset, length);
  }

  @Override
  public List<String> list(String directory) throws IOException {
    return store.list(directory);
  }

  @Override
  public void delete(List<String> names) throws IOException {
    store.delete(names);
  }

  @Override
  public void close() {
    store.close();
  }
}
