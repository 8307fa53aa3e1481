package fathom.bench;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A directory that keeps every measurement, one JSON object to a line, and each run's output. */
record Results(Path directory) {

  void append(Measurement measurement) throws IOException {
    Files.createDirectories(directory);
    Files.writeString(
        file(),
        new ObjectMapper().writeValueAsString(measurement) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  /** Oldest first. */
  List<Measurement> all() throws IOException {
    return Files.exists(file()) ? read(file()) : List.of();
  }

  /** Reads the measurements of any directory's file, oldest first. */
  static List<Measurement> read(Path file) throws IOException {
    try (MappingIterator<Measurement> lines =
        new ObjectMapper().readerFor(Measurement.class).readValues(file.toFile())) {
      return lines.readAll();
    }
  }

  Path log(Workload workload, Measurement.Side side) {
    return directory.resolve(workload.name() + "." + side + ".log");
  }

  private Path file() {
    return directory.resolve("measurements-v1.jsonl");
  }
}
