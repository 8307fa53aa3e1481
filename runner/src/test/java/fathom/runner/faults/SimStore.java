package fathom.runner.faults;

import fathom.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.Executor;

/** One process's view of a simulated store. A file exists only once it is finished. */
record SimStore(String location, SortedMap<String, byte[]> files, Mishap mishap, Executor finisher)
    implements Store {

  /** Comes before and after each change, and before each read. */
  interface Mishap {
    void mayStrike() throws IOException;
  }

  @Override
  public boolean create(String name, byte[] content) throws IOException {
    mishap.mayStrike();
    boolean isNew = files.putIfAbsent(name, content) == null;
    mishap.mayStrike();
    return isNew;
  }

  @Override
  public Upload upload(String name) {
    var content = new ByteArrayOutputStream();
    return new Upload() {
      @Override
      public void write(ByteBuffer bytes) throws IOException {
        mishap.mayStrike();
        content.write(bytes.array(), bytes.position(), bytes.remaining());
      }

      @Override
      public void finish() throws IOException {
        if (!create(name, content.toByteArray())) {
          throw new AssertionError(name + " was written twice");
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    byte[] content = read(name);
    return new ByteArrayInputStream(content, (int) offset, (int) length);
  }

  @Override
  public byte[] read(String name) throws IOException {
    mishap.mayStrike();
    byte[] content = files.get(name);
    if (content == null) {
      throw new NoSuchFileException(name);
    }
    return content;
  }

  @Override
  public List<String> list(String directory) throws IOException {
    mishap.mayStrike();
    List<String> names =
        files.keySet().stream().filter(name -> name.startsWith(directory)).toList();
    mishap.mayStrike();
    return names;
  }

  @Override
  public void delete(List<String> names) throws IOException {
    for (String name : names) {
      mishap.mayStrike();
      files.remove(name);
    }
  }

  @Override
  public void close() {}
}
