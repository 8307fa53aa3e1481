package fathom.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** A store in a directory, which is made when the first file is written. */
final class DirectoryStore implements Store {
  private final Path root;

  DirectoryStore(Path root) {
    this.root = root.normalize();
  }

  @Override
  public String location() {
    return root.toString();
  }

  /** A hard link appears whole or not at all, and unlike a rename it never replaces a file. */
  @Override
  public boolean create(String name, byte[] content) throws IOException {
    String draft = name + "." + UUID.randomUUID() + ".draft";
    try (Upload upload = upload(draft)) {
      upload.write(ByteBuffer.wrap(content));
      upload.finish();
    }
    try {
      Files.createLink(pathOf(name), pathOf(draft));
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      Files.deleteIfExists(pathOf(draft));
    }
    sync(parentOf(pathOf(name)));
    return true;
  }

  @Override
  public Upload upload(String name) throws IOException {
    Path path = pathOf(name);
    makeDirectory(parentOf(path));
    FileChannel channel = FileChannel.open(path, CREATE_NEW, WRITE);
    return new Upload() {
      private boolean isWhole;

      @Override
      public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
      }

      @Override
      public void finish() throws IOException {
        channel.force(false);
        channel.close();
        sync(parentOf(path));
        isWhole = true;
      }

      @Override
      public void close() throws IOException {
        if (!isWhole) {
          try (channel) {
            Files.deleteIfExists(path);
          }
        }
      }
    };
  }

  private static void makeDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      makeDirectory(parentOf(directory));
      Files.createDirectories(directory);
      sync(parentOf(directory));
    }
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    Path path = pathOf(name);
    return new FilterInputStream(
        Channels.newInputStream(FileChannel.open(path, READ).position(offset))) {
      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        try {
          return super.read(into, from, count);
        } catch (IOException e) {
          throw new FileSystemException(path.toString(), null, e.getMessage());
        }
      }
    };
  }

  @Override
  public List<String> list(String directory) throws IOException {
    List<String> names = new ArrayList<>();
    collect(pathOf(directory), names);
    Collections.sort(names);
    return names;
  }

  private void collect(Path directory, List<String> names) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          collect(entry, names);
        } else {
          names.add(root.relativize(entry).toString());
        }
      }
    } catch (NoSuchFileException none) {
      // As in S3, a directory that is not there is an empty one.
    }
  }

  /** A directory inside the store goes with its last file, as in S3. */
  @Override
  public void delete(List<String> names) throws IOException {
    for (String name : names) {
      Path path = pathOf(name);
      try {
        Files.deleteIfExists(path);
        for (path = parentOf(path); isInnerDirectory(path); path = parentOf(path)) {
          Files.deleteIfExists(path);
        }
      } catch (DirectoryNotEmptyException stillInUse) {
        // The directories above it are not empty either.
      }
    }
  }

  private boolean isInnerDirectory(Path path) {
    return path.getNameCount() > root.getNameCount()
        && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public void clear() throws IOException {
    delete(list(""));
    Files.deleteIfExists(root);
  }

  private Path pathOf(String name) throws IOException {
    Path path = root.resolve(name).normalize();
    if (!path.startsWith(root)) {
      throw new IOException("the name " + name + " leads out of " + root);
    }
    return path;
  }

  private static Path parentOf(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  @Override
  public void close() {}
}
