package fathom.runner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import fathom.coordinator.Lifecycle;
import fathom.coordinator.jobs.BatchLog;
import fathom.coordinator.node.JobDocuments;
import fathom.coordinator.recovery.Placement;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Verdict;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.report.CheckReport;
import fathom.runner.Fixtures;
import fathom.runner.standing.Jobs;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A changed entry of a journal or a ledger can be used, or is refused by name. */
class LogFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fathom.rounds", 300);
  private static final long MOST_BYTES = 64 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final List<String> VALUES =
      List.of("null", "[]", "{}", "[null]", "\"\"", "\"x\"", "0", "-2", "1073741824", "1e99");

  @TempDir Path dir;

  private interface Reading {
    void run(Store store) throws IOException;
  }

  @ParameterizedTest
  @CsvSource({"checkpoint-1, 26", "release-0.1.0/coordinator/checkpoints/015447a3, 2"})
  void aChangedJournalEntryIsUsedOrRefused(String fixture, int number) throws IOException {
    String name = "log/%012d.json.gz".formatted(number);
    Path source = Fixtures.ROOT.resolve(fixture);
    if (Files.exists(source.resolve("data"))) {
      Files.createDirectory(dir.resolve("data"));
      for (String file : Stores.at(source.toString()).list("data")) {
        Files.createFile(dir.resolve(file));
      }
    }
    String text;
    try (var in = new GZIPInputStream(Files.newInputStream(source.resolve(name)))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    fuzz(name, text, LogFuzzTest::useJournal);
  }

  private static void useJournal(Store store) throws IOException {
    JournalContents history = Journal.read(store);
    history.requireWhole();
    Job job = history.job();
    var journal = new Journal(store, job, () -> "reader");
    journal.open();
    var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, 1, RunPolicy.Use.RESUME);
    new Lifecycle(policy, journal, 1, () -> 0).status();
    Checkpoint latest = journal.latest();
    if (latest != null) {
      Placement.NONE.next(Map.of("a", "a:1", "b", "b:2"), job.shards(), latest.sections());
    }
    if (history.result() != null) {
      JobDocuments.endingOf(
          new CheckReport(history.result(), Path.of("M"), job, "1", Duration.ZERO));
    }
  }

  @Test
  void aChangedLedgerEntryIsUsedOrRefused() throws IOException {
    Submission submission = Jobs.job(Jobs.ENDLESS, 1);
    var ending = new BatchLog.Ending(Verdict.OK, "{}", "ok", "{}");
    var entry =
        new BatchLog.Entry(1, "key", "0123abcd", submission, 1, 0, ending, Engine.current());
    fuzz(
        "batch/000000001.json",
        Json.write(entry),
        store -> {
          BatchLog.Entry read = new BatchLog(store).latest(any -> true);
          read.checksTheSameAs(submission);
          assertThat(read.job()).hasSize(8);
          assertThat(read.ending() == null || read.ending().verdict().name() != null).isTrue();
        });
  }

  private void fuzz(String name, String good, Reading reading) throws IOException {
    Path file = dir.resolve(name);
    Files.createDirectories(file.getParent());
    Store store = Stores.at(dir.toString());
    Files.write(file, encode(name, good));
    reading.run(store);
    var random = new Random(1);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Files.write(
          file,
          round % 8 == 0 ? spoil(encode(name, good), random) : encode(name, change(good, random)));
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        reading.run(store);
      } catch (ResumeRefusedException | IOException e) {
        assertThat(e.getMessage()).contains(dir.toString()).doesNotContain("java.");
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
    }
    assertThat(refused).isPositive();
  }

  private static byte[] encode(String name, String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = name.endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static byte[] spoil(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length);
    bytes[at] ^= (byte) (1 << random.nextInt(8));
    return random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at);
  }

  /** Walks down the tree at random, and replaces the value at which it stops. */
  private static String change(String text, Random random) throws IOException {
    JsonNode root = Json.read(text, JsonNode.class);
    JsonNode value = Json.read(VALUES.get(random.nextInt(VALUES.size())), JsonNode.class);
    for (JsonNode parent = root; ; ) {
      int index = random.nextInt(parent.size());
      String key = parent.isArray() ? "" : List.copyOf(parent.properties()).get(index).getKey();
      JsonNode child = parent.isArray() ? parent.get(index) : parent.get(key);
      if (!child.isEmpty() && random.nextInt(8) > 0) {
        parent = child;
      } else if (parent == root && child.isEmpty() && random.nextInt(8) > 0) {
        // Most of an entry lies deeper down.
        continue;
      } else if (parent instanceof ArrayNode array) {
        array.set(index, value);
        return root.toString();
      } else {
        ((ObjectNode) parent).set(key, value);
        return root.toString();
      }
    }
  }
}
