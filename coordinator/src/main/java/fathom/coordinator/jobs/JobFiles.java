package fathom.coordinator.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.Document;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.storage.LockedDirectory;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Each job's directory. Every file is replaced whole, and is on disk before a call returns. The
 * record is written last and deleted first, so a directory without one is only what a crash left
 * behind.
 */
final class JobFiles {
  /** The shape of a job's id. */
  static final Pattern ID = Pattern.compile("[0-9a-f]{8}");

  private static final String RECORD = "job.json";
  private static final String SUBMISSION = "submission.json";

  private final Path root;

  JobFiles(Path root) throws IOException {
    this.root = Files.createDirectories(root);
  }

  /**
   * Reads every record. A damaged one is left where it is, with a warning.
   *
   * @throws IOException if a later version wrote one, since that job would be lost in silence
   */
  List<JobRecord> load(Consumer<String> log) throws IOException {
    List<JobRecord> records = new ArrayList<>();
    try (DirectoryStream<Path> directories = Files.newDirectoryStream(root)) {
      for (Path directory : directories) {
        if (ID.matcher(directory.getFileName().toString()).matches()) {
          load(directory, log).ifPresent(records::add);
        }
      }
    }
    return records;
  }

  private Optional<JobRecord> load(Path directory, Consumer<String> log) throws IOException {
    Path file = directory.resolve(RECORD);
    if (Files.notExists(file)) {
      LockedDirectory.deleteTree(directory);
      return Optional.empty();
    }
    int format = 0;
    try {
      String text = Files.readString(file);
      format = Json.read(text, Header.class).format();
      JobRecord record = Json.read(text, JobRecord.class);
      if (format >= 1 && format <= JobRecord.FORMAT && directory.endsWith(record.id())) {
        return Optional.of(format == 1 ? upgrade(record) : record);
      }
    } catch (IOException | RuntimeException damaged) {
      // It is logged below, unless the format explains it.
    }
    if (format > JobRecord.FORMAT) {
      throw new IOException(
          "%s has format %s, and this version of Fathom reads format %s"
              .formatted(file, format, JobRecord.FORMAT));
    }
    log.accept(file + " is damaged, so its job is left out");
    return Optional.empty();
  }

  /** The file stays as it is until the job next changes. */
  private JobRecord upgrade(JobRecord old) {
    try {
      return old.upgraded(submission(old.id()));
    } catch (IOException lost) {
      // Its result can still be read. If it has none, it fails with this cause when it starts.
      return old;
    }
  }

  private record Header(int format) {}

  boolean has(String id) {
    return Files.exists(root.resolve(id));
  }

  void create(JobRecord record, Submission submission) throws IOException {
    Files.createDirectories(root.resolve(record.id()));
    sync(root);
    write(record.id(), SUBMISSION, Json.write(submission));
    save(record);
  }

  void save(JobRecord record) throws IOException {
    write(record.id(), RECORD, Json.write(record));
  }

  void save(String id, Document document, String text) throws IOException {
    write(id, document.file(), text);
  }

  Submission submission(String id) throws IOException {
    Path file = root.resolve(id).resolve(SUBMISSION);
    try {
      return Json.read(Files.readString(file), Submission.class);
    } catch (IOException e) {
      throw new IOException(file + " is damaged or missing", e);
    }
  }

  /**
   * Whether a job was made from this submission. An earlier release wrote fewer fields, and so took
   * another digest, but its stored submission reads as the same one.
   */
  boolean holds(JobRecord record, Submission submission) throws IOException {
    return record.digest().equals(JobRecord.digestOf(submission))
        || submission(record.id()).equals(submission);
  }

  /** A document's text; empty if the job has never been at rest. */
  String document(String id, Document document) throws IOException {
    Path file = root.resolve(id).resolve(document.file());
    return Files.exists(file) ? Files.readString(file) : "";
  }

  void delete(String id) throws IOException {
    Files.deleteIfExists(root.resolve(id).resolve(RECORD));
    LockedDirectory.deleteTree(root.resolve(id));
    sync(root);
  }

  private void write(String id, String name, String text) throws IOException {
    Path directory = root.resolve(id);
    Path fresh = Files.write(directory.resolve(name + ".new"), text.getBytes(UTF_8));
    sync(fresh);
    Files.move(fresh, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    sync(directory);
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
